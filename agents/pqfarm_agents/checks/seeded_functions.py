"""Keys and encapsulation from a seed that the caller gives, where the header offers them."""

from collections.abc import Iterator
from dataclasses import replace

from pqfarm.model.findings import FindingKind
from pqfarm.model.operations import Buffer, Operation, OptionalCall
from pqfarm.model.results import Finding, Stage
from pqfarm_agents.build.programs import Program
from pqfarm_agents.session import budgets
from pqfarm_agents.session.cases import Case, fixed_cases
from pqfarm_agents.session.client import Harness
from pqfarm_agents.session.context import Context, RegistryEntry
from pqfarm_agents.session.exchanges import describe_output
from pqfarm_agents.session.messages import Output
from pqfarm_agents.session.other_functions import (
    SEED_OFFSET,
    SEEDED,
    OtherFunctions,
    offered_by,
    with_supplied_bytes,
)
from pqfarm_agents.system.outcomes import Failed, failure


def _check(context: Context) -> list[Finding]:
    functions = OtherFunctions(context)
    try:
        with (
            functions.unless_too_large("The functions that take a seed are not checked"),
            context.start_aside(Program.TEST, functions.build) as harness,
        ):
            offered = [one for one in SEEDED if one in harness.hello.optional_calls]
            for case in context.budget.ration(_cases(context), harness):
                for function in offered:
                    _try(context, harness, functions, function, case)
            context.log(f"Checked from a seed: {', '.join(map(functions.name, offered))}.")
    except Failed as failed:
        return list(failed.findings)
    return []


def _cases(context: Context) -> Iterator[Case]:
    for number, case in enumerate(map(with_supplied_bytes, fixed_cases(context.kind, "seeded"))):
        yield replace(case, label=f"a seed that starts {case.seed[SEED_OFFSET:][:4].hex()}")
        # Code may take a seed of zeros for none at all.
        for byte in (0x00, 0xFF) if number == 0 else ():
            seed = case.seed[:SEED_OFFSET].ljust(len(case.seed), bytes([byte]))
            yield replace(case, label=f"a seed of bytes {byte:#04x}", seed=seed)


def _try(
    context: Context,
    harness: Harness,
    functions: OtherFunctions,
    function: OptionalCall,
    case: Case,
) -> None:
    def outputs_for(seed: bytes) -> dict[Buffer, Output]:
        reply = functions.call(harness, function, {}, replace(case, seed=seed), case.label).reply
        if reply.returned:
            raise failure(FindingKind.WRONG_RETURN, f"{doing} returned {reply.returned}, not 0.")
        return reply.outputs

    doing = f"{functions.name(function)}, given {case.label},"
    if right := functions.right(function, {}, case):
        for buffer, output in outputs_for(case.seed).items():
            if output != Output.of(right[buffer]):
                how = describe_output(harness, buffer, output, right[buffer])
                said = f"{doing} gave a wrong {buffer.title}: {how}."
                raise failure(FindingKind.WRONG_ANSWER, said)
        return
    drawn, seed, first = case.seed[:SEED_OFFSET], case.seed[SEED_OFFSET:], function.writes[0]
    other = outputs_for(drawn + bytes(byte ^ 0x55 for byte in seed))[first]
    again, outputs = outputs_for(drawn[::-1] + seed), outputs_for(case.seed)
    if outputs[first] != again[first] or outputs[first] == other:
        said = f"{doing} gave a {first.title} that does not follow from the seed alone."
        raise failure(FindingKind.WRONG_ANSWER, said)
    if not _works(context, harness, outputs, case):
        said = f"{doing} gave a {first.title} with which the other operations fail."
        raise failure(FindingKind.ROUND_TRIP, said)


def _works(context: Context, harness: Harness, outputs: dict[Buffer, Output], case: Case) -> bool:
    """Finishes the exchange that the outputs, which lie in their buffers, began."""
    rest = list(context.kind.operations[1:])
    if Buffer.CIPHERTEXT in outputs:
        harness.load({Buffer.SECRET_KEY: context.first.values[Buffer.SECRET_KEY]})
        rest = [Operation.DECAPS]
    if case.message is not None:
        harness.write(Buffer.MESSAGE, case.message)
    harness.seed(context.first.case.generator, context.first.case.seed)
    replies = [harness.call(operation).reply for operation in rest]
    outputs = outputs | {name: one for reply in replies for name, one in reply.outputs.items()}
    agree = outputs.get(Buffer.SHARED_SECRET) == outputs.get(Buffer.DECAPSULATED_SECRET)
    return agree and not any(reply.returned for reply in replies)


ENTRY = RegistryEntry(
    Stage.TEST,
    _check,
    lambda context: offered_by(context, SEEDED),
    budgets.SEEDED_FUNCTIONS,
    only_if_passing=True,
)
