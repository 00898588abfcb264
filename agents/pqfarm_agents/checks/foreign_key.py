"""Encapsulation or signing, with a key that the implementation has not just made."""

from collections.abc import Iterator

from pqfarm.model.findings import FindingKind
from pqfarm.model.operations import Buffer
from pqfarm.model.results import Finding, Stage
from pqfarm_agents.session import budgets
from pqfarm_agents.session.bad_cases import other_case
from pqfarm_agents.session.context import Context, RegistryEntry


def _check(context: Context) -> Iterator[Finding]:
    if context.oracle is None:
        return
    operation, case = context.kind.operations[1], other_case(context.kind)
    values = {**context.oracle.answers(case), Buffer.MESSAGE: case.message or b""}
    inputs = {buffer: values[buffer] for buffer in operation.reads}
    given = "a key that it had not just made"
    context.harness.load(inputs)
    context.harness.seed(case.generator, case.seed)
    reply = context.harness.call(operation, given=given).reply
    if reply.returned or reply.outputs != context.oracle.respond(operation, inputs, case).digests:
        yield Finding(
            kind=FindingKind.WRONG_ANSWER, message=f"{operation} is wrong, given {given}."
        )


def _applies(context: Context) -> bool:
    is_affordable = context.first_cycles < context.budget.cycles
    is_foreseeable = not (context.own_randomness or context.only_verifies)
    return is_affordable and context.first_is_right and is_foreseeable


ENTRY = RegistryEntry(Stage.TEST, _check, _applies, budgets.ROUND_TRIPS, only_if_passing=True)
