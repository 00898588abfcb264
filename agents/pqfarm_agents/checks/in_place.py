"""Signing and opening with `m == sm`, as SUPERCOP's try.c and pqm4's speed.c both do."""

from pqfarm.model.operations import Operation
from pqfarm.model.results import Finding, Stage
from pqfarm.model.schemes import Kind
from pqfarm_agents.session import budgets
from pqfarm_agents.session.cases import Case
from pqfarm_agents.session.context import Context, RegistryEntry
from pqfarm_agents.session.exchanges import Values, problems_in, run_exchange
from pqfarm_agents.session.messages import Placement
from pqfarm_agents.session.placed import can_be_placed, explained, problems_when_placed
from pqfarm_agents.system.outcomes import Failed

_LONGEST_MESSAGE_BYTES = 3_300
"""Where that is more than a signature, the message overlaps the place that it moves to."""
_BOTH = Operation.SIGN, Operation.VERIFY
_CAUSES = {
    (Operation.SIGN,): "Signing in place, with m == sm",
    (Operation.VERIFY,): "Opening in place, with m == sm",
    _BOTH: "Signing and opening in place, with m == sm",
}


def _check(context: Context) -> list[Finding]:
    first = context.first
    if problems := _problems(context, first.case, first.values):
        return problems
    if 3 * context.first_cycles * context.budget.runs > context.budget.cycles:
        context.log("Signed and opened in place: 1 message.")
        return []
    case = first.case.with_message("test", b"in place", _LONGEST_MESSAGE_BYTES)
    expected = context.expected(case)
    apart = run_exchange(context.harness, case, expected or {})
    if problems := problems_in(apart, expected) or _problems(context, case, apart.values):
        return problems
    context.log("Signed and opened in place: 2 messages.")
    return []


def _problems(context: Context, case: Case, usual: Values) -> list[Finding]:
    def attempt(*operations: Operation) -> list[Finding]:
        cause, placement = _CAUSES[operations], Placement(in_place=operations)
        try:
            found = problems_when_placed(context, context.harness, placement, case, usual)
        except Failed as failed:
            raise Failed(explained(failed.findings[0], cause)) from None
        return [explained(one, cause) for one in found[:1]]

    both = attempt(*_BOTH)
    return both and (attempt(Operation.SIGN) + attempt(Operation.VERIFY) or both)


def _applies(context: Context) -> bool:
    return context.kind is Kind.SIGNATURE and can_be_placed(context)


ENTRY = RegistryEntry(Stage.TEST, _check, _applies, budgets.IN_PLACE, only_if_passing=True)
