"""Code that draws its own randomness has no known answers. It must work with the reference."""

from collections.abc import Iterator

from pqfarm.model.findings import FindingKind
from pqfarm.model.labels import Label, LabelValue
from pqfarm.model.operations import Buffer, Operation
from pqfarm.model.results import Finding, Stage, Tested
from pqfarm_agents.build.programs import Program
from pqfarm_agents.session import budgets
from pqfarm_agents.session.cases import Case, varied_cases
from pqfarm_agents.session.client import Harness
from pqfarm_agents.session.context import Context, RegistryEntry
from pqfarm_agents.session.evidence import Evidence, Labelled
from pqfarm_agents.session.exchanges import Values
from pqfarm_agents.session.oracle import Oracle, Response
from pqfarm_agents.system.outcomes import failure


def _check(context: Context) -> Iterator[Evidence]:
    if oracle := context.oracle:
        with context.start(Program.KAT) as harness:
            done = 0
            for case in context.budget.ration(varied_cases(context.kind), harness):
                exchange_both_ways(oracle, harness, case)
                done += 1
                yield Tested(exchanges=2)
        yield Labelled(Label.CHECKED, LabelValue.BY_EXCHANGE)
        context.log(f"It draws its own randomness. Exchanges with the reference, each way: {done}.")
    else:
        context.log("It draws its own randomness, and there is no reference to exchange with.")
    if context.spec.vector_sets or context.spec.options.seeds:
        message = "No seed or vector set can be replayed on code that draws its own randomness."
        yield Finding(kind=FindingKind.VECTOR_SET_UNUSED, message=message)


def exchange_both_ways(oracle: Oracle, harness: Harness, case: Case) -> None:
    theirs = oracle.answers(case)
    keys = _honest_call(harness, Operation.KEYPAIR, {})
    exchanges = _kem_exchanges if case.message is None else _signature_exchanges
    for what, agreed in exchanges(oracle, harness, case, keys, theirs):
        if not agreed:
            raise failure(FindingKind.WRONG_ANSWER, f"In an exchange with the reference, {what}.")


def _kem_exchanges(
    oracle: Oracle, harness: Harness, case: Case, keys: Values, theirs: Values
) -> Iterator[tuple[str, bool]]:
    public, secret, ciphertext = Buffer.PUBLIC_KEY, Buffer.SECRET_KEY, Buffer.CIPHERTEXT
    sent = oracle.respond(Operation.ENCAPS, {public: keys[public]}, case)
    yield "the reference refused the public key from keypair", sent.returned == 0
    inputs = {secret: keys[secret], ciphertext: sent.outputs[ciphertext]}
    received = _honest_call(harness, Operation.DECAPS, inputs)[Buffer.DECAPSULATED_SECRET]
    yield (
        "decaps did not find the shared secret that the reference sent to its public key",
        received == sent.outputs[Buffer.SHARED_SECRET],
    )
    ours = _honest_call(harness, Operation.ENCAPS, {public: theirs[public]})
    found = oracle.respond(Operation.DECAPS, {secret: theirs[secret], ciphertext: ours[ciphertext]})
    yield (
        "the reference did not find the shared secret that encaps sent to it",
        found == Response(0, {Buffer.DECAPSULATED_SECRET: ours[Buffer.SHARED_SECRET]}),
    )


def _signature_exchanges(
    oracle: Oracle, harness: Harness, case: Case, keys: Values, theirs: Values
) -> Iterator[tuple[str, bool]]:
    public, signed, message = Buffer.PUBLIC_KEY, Buffer.SIGNED_MESSAGE, case.message or b""
    opened = {Buffer.OPENED_MESSAGE: message}
    inputs = {Buffer.SECRET_KEY: keys[Buffer.SECRET_KEY], Buffer.MESSAGE: message}
    ours = _honest_call(harness, Operation.SIGN, inputs)
    yield (
        f"the reference did not accept what sign made of {len(message):,} bytes",
        oracle.respond(Operation.VERIFY, {public: keys[public], **ours}) == Response(0, opened),
    )
    inputs = {public: theirs[public], signed: theirs[signed]}
    yield (
        f"verify did not give back the {len(message):,} bytes that the reference signed",
        _honest_call(harness, Operation.VERIFY, inputs) == opened,
    )


def _honest_call(harness: Harness, operation: Operation, inputs: Values) -> Values:
    harness.load(inputs)
    reply = harness.call(operation).reply
    if reply.returned != 0:
        raise failure(
            FindingKind.WRONG_RETURN,
            f"In an exchange with the reference, {operation} returned {reply.returned}, not 0.",
        )
    return {buffer: harness.read(buffer, output) for buffer, output in reply.outputs.items()}


ENTRY = RegistryEntry(Stage.KAT, _check, lambda c: c.own_randomness, budgets.KNOWN_ANSWERS)
