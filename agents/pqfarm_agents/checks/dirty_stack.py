"""An exchange on a stack that holds no zeros, for code that reads what it has not written."""

from pqfarm.model.results import Finding, Stage
from pqfarm_agents.session import budgets
from pqfarm_agents.session.context import Context, RegistryEntry
from pqfarm_agents.session.messages import Placement
from pqfarm_agents.session.placed import can_be_placed, explained, problems_when_placed
from pqfarm_agents.system.outcomes import Failed

_FILL = 0xA5
_CAUSE = f"On a stack filled with {_FILL:X}, which shows a variable read before it is written"


def _check(context: Context) -> list[Finding]:
    first, dirty = context.first, Placement(stack_fill=_FILL)
    try:
        found = problems_when_placed(context, context.harness, dirty, first.case, first.values)
    except Failed as failed:
        raise Failed(explained(failed.findings[0], _CAUSE)) from None
    return [explained(one, _CAUSE) for one in found[:1]]


ENTRY = RegistryEntry(
    Stage.TEST, _check, can_be_placed, budgets.ONE_MORE_EXCHANGE, only_if_passing=True
)
