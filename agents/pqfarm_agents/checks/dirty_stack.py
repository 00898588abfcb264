"""An exchange on a stack that holds no zeros, for code that reads what it has not written."""

from pqfarm.model.results import Finding, Stage, Tested
from pqfarm_agents.build.programs import Program
from pqfarm_agents.session import budgets
from pqfarm_agents.session.context import Context, RegistryEntry
from pqfarm_agents.session.messages import Placement
from pqfarm_agents.session.placed import can_be_placed, problems_when_placed


def _check(context: Context) -> list[Finding] | list[Tested]:
    first, dirty = context.first, Placement(stack_fill=0xA5)
    with context.start_aside(Program.TEST) as harness:
        problems = problems_when_placed(context, harness, dirty, first.case, first.values)
    return problems or [Tested(exchanges=1)]


ENTRY = RegistryEntry(
    Stage.TEST, _check, can_be_placed, budgets.ONE_MORE_EXCHANGE, only_if_passing=True
)
