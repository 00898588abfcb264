"""An exchange whose buffers or stack are not as usual, and which must give the usual answers."""

from pqfarm.model.operations import Operation
from pqfarm.model.results import Finding
from pqfarm_agents.session.cases import Case
from pqfarm_agents.session.client import Harness
from pqfarm_agents.session.context import Context
from pqfarm_agents.session.exchanges import Values, problems_in, run_exchange
from pqfarm_agents.session.messages import Placement
from pqfarm_agents.system.outcomes import Failed


def can_be_placed(context: Context) -> bool:
    """A process of its own is sent copies, so it never sees where the buffers lie."""
    return context.may_try_unusual_calls and not context.build.language.is_out_of_process


def problems_when_placed(
    context: Context, harness: Harness, placement: Placement, case: Case, usual: Values
) -> list[Finding]:
    """At most one, which starts by naming the placement. Raises Failed if the program stops."""
    # With no answers to hold it to, code may leave bytes of a key unwritten, so they vary.
    is_repeatable = (context.oracle or context.variant) and not context.own_randomness
    expected = usual if is_repeatable else None
    harness.place(placement)
    try:
        problems = problems_in(run_exchange(harness, case, expected), expected)
    except Failed as failed:
        failed.findings = tuple(_explained(one, placement) for one in failed.findings)
        raise
    harness.place(Placement())
    return [_explained(one, placement) for one in problems[:1]]


def problems_in_place(
    context: Context, harness: Harness, case: Case, usual: Values
) -> list[Finding]:
    """Signing and opening are tried apart only to say which is at fault."""

    def attempt(*operations: Operation) -> list[Finding]:
        return problems_when_placed(context, harness, Placement(in_place=operations), case, usual)

    both = attempt(Operation.SIGN, Operation.VERIFY)
    return both and (attempt(Operation.SIGN) + attempt(Operation.VERIFY) or both)


def _explained(finding: Finding, placement: Placement) -> Finding:
    if placement.odd:
        which = f"the {placement.odd[0].title}" if len(placement.odd) == 1 else "every buffer"
        cause = f"With {which} at an odd address"
    elif placement.in_place:
        doing = ("signing" if one is Operation.SIGN else "opening" for one in placement.in_place)
        cause = f"{' and '.join(doing).capitalize()} in place, with m == sm"
    else:
        fill = f"{placement.stack_fill:X}"
        cause = f"On a stack filled with {fill}, which shows a variable read before it is written"
    said = finding.message
    return finding.model_copy(update={"message": f"{cause}: {said[0].lower()}{said[1:]}"})
