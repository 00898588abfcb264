"""Two keys used in turn, for code that keeps something of one key from call to call."""

from collections.abc import Iterator

from pqfarm.model.findings import FindingKind
from pqfarm.model.operations import Buffer
from pqfarm.model.results import Finding, Stage, Tested
from pqfarm_agents.build.programs import Program
from pqfarm_agents.session import budgets
from pqfarm_agents.session.bad_cases import other_case
from pqfarm_agents.session.client import Harness
from pqfarm_agents.session.context import Context, RegistryEntry
from pqfarm_agents.session.oracle import Oracle

# The place of the operation in an exchange, and the key. Each operation comes back to a key after
# the other operation, and after itself, has used the other key.
_TURNS = ((1, "A"), (2, "B"), (1, "A"), (2, "B"), (2, "A"), (2, "B"), (1, "B"), (1, "A"))


def _check(context: Context) -> Iterator[Finding | Tested]:
    if context.oracle:
        with context.start_aside(Program.KAT) as harness:
            yield from _take_turns(context, context.oracle, harness)


def _take_turns(context: Context, oracle: Oracle, harness: Harness) -> Iterator[Finding | Tested]:
    other = other_case(context.kind)
    exchanges = {
        "A": (context.first.case, context.first.values),
        "B": (other, oracle.answers(other)),
    }
    earlier: list[str] = []
    for place, key in _TURNS:
        operation, (case, values) = context.kind.operations[place], exchanges[key]
        if operation not in context.operations:
            continue
        held = {**values, Buffer.MESSAGE: case.message or b""}
        inputs = {buffer: held[buffer] for buffer in operation.reads}
        given = f"key {key}" + (f" after {', '.join(earlier)}" if earlier else "")
        harness.load(inputs)
        harness.seed(other.generator, other.seed)
        reply = harness.call(operation, given=given).reply
        if reply.returned or reply.outputs != oracle.respond(operation, inputs, other).digests:
            message = f"With two keys used in turn, {operation} is wrong, given {given}."
            yield Finding(kind=FindingKind.WRONG_ANSWER, message=message)
            return
        earlier.append(f"{operation} with {key}")
    yield Tested(exchanges=len(_TURNS) // 2)


def _applies(context: Context) -> bool:
    return context.may_try_unusual_calls and not context.own_randomness


ENTRY = RegistryEntry(Stage.TEST, _check, _applies, budgets.ONE_MORE_EXCHANGE, only_if_passing=True)
