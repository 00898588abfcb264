"""Code that draws its own randomness has no known answers. It must work with the reference."""

from collections.abc import Iterator
from dataclasses import replace

from pqfarm.model.findings import FindingKind
from pqfarm.model.operations import Buffer, Operation
from pqfarm.model.results import Finding
from pqfarm.model.schemes import Kind
from pqfarm_agents.build.programs import Program
from pqfarm_agents.checks.allowances import checks_for
from pqfarm_agents.checks.bad_input import check_bad_input
from pqfarm_agents.checks.key_checks import label_key_checks
from pqfarm_agents.checks.probes import probes
from pqfarm_agents.session.cases import Case, fixed_cases, varied_cases
from pqfarm_agents.session.client import Harness
from pqfarm_agents.session.exchanges import Exchange, Values, require_right, run_exchange
from pqfarm_agents.session.oracle import Oracle, Response
from pqfarm_agents.session.trial import Trial
from pqfarm_agents.system.outcomes import failure

LABEL = "checked"


def try_bad_input(trial: Trial, harness: Harness) -> list[Finding]:
    """The `test` stage. The inputs are the reference's, where it can read them."""
    trial.variant = next(iter(trial.scheme.known_answers), None)
    case = replace(next(fixed_cases(trial.scheme.kind, "test")), replay_seed=None)
    own = run_exchange(harness, case, likely={})
    require_right(own, expected=None)
    if (oracle := trial.oracle) is None:
        return check_bad_input(trial, harness, own)
    _exchange_both_ways(oracle, harness, case)  # Or else every probe would be misread.
    as_seeded = replace(trial, own_randomness=False)
    references = Exchange(case, oracle.calls(case), oracle.answers(case))
    if trial.scheme.kind is Kind.KEM and not _has_standard_keys(oracle, harness):
        return _altered_ciphertexts(as_seeded, oracle, harness, references, own)
    findings = check_bad_input(as_seeded, harness, references)
    label_key_checks(trial, harness, references)
    return findings


def exchange_with_reference(trial: Trial) -> list[Finding]:
    """The `kat` stage."""
    if oracle := trial.oracle:
        with trial.start(Program.KAT) as harness:
            done = 0
            for case in trial.plan.kat.ration(varied_cases(trial.scheme.kind), harness):
                _exchange_both_ways(oracle, harness, case)
                done += 1
        trial.labels[LABEL] = "by-exchange"
        trial.log(f"It draws its own randomness. Exchanges with the reference, each way: {done}.")
    else:
        trial.log("It draws its own randomness, and there is no reference to exchange with.")
    if not (trial.spec.vector_sets or trial.spec.options.seeds):
        return []
    message = "No seed or vector set can be replayed on code that draws its own randomness."
    return [Finding(kind=FindingKind.VECTOR_SET_UNUSED, message=message)]


def _has_standard_keys(oracle: Oracle, harness: Harness) -> bool:
    """Some libraries give out only the seed of a secret key."""
    return oracle.scheme.sizes in (None, harness.hello.sizes)


def _exchange_both_ways(oracle: Oracle, harness: Harness, case: Case) -> None:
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


def _altered_ciphertexts(
    trial: Trial, oracle: Oracle, harness: Harness, references: Exchange, own: Exchange
) -> list[Finding]:
    """A flip that costs the reference its shared secret must cost this code its own."""
    ciphertext, received = Buffer.CIPHERTEXT, Buffer.DECAPSULATED_SECRET
    altered = (one for one in probes(trial, None, references) if one.family == "altered")
    allowance = checks_for(trial.spec.options.effort, Kind.KEM).bad_input
    for probe in allowance.ration(altered, harness):
        if (
            oracle.respond(Operation.DECAPS, probe.values).digests[received]
            == (references.outputs[received])
        ):
            continue
        parts = own.values[ciphertext], probe.values[ciphertext], references.values[ciphertext]
        flipped = bytes(a ^ b ^ c for a, b, c in zip(*parts, strict=True))
        harness.load({Buffer.SECRET_KEY: own.values[Buffer.SECRET_KEY], ciphertext: flipped})
        reply = harness.call(Operation.DECAPS, given=probe.description).reply
        if reply.returned == 0 and reply.outputs[received] == own.outputs[received]:
            message = f"decaps accepted {probe.description}: it gave the sender's shared secret."
            return [Finding(kind=FindingKind.ACCEPTS_BAD_INPUT, message=message)]
    return []
