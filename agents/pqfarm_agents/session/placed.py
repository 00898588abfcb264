"""An exchange whose buffers or stack are not as usual, and which must give the usual answers."""

from pqfarm.model.results import Finding
from pqfarm_agents.session.cases import Case
from pqfarm_agents.session.client import Harness
from pqfarm_agents.session.context import Context
from pqfarm_agents.session.exchanges import Values, problems_in, run_exchange
from pqfarm_agents.session.messages import Placement


def can_be_placed(context: Context) -> bool:
    """A process of its own is sent copies, so it never sees where the buffers lie."""
    return context.may_try_unusual_calls and not context.build.language.is_out_of_process


def problems_when_placed(
    context: Context, harness: Harness, placement: Placement, case: Case, usual: Values
) -> list[Finding]:
    """Raises Failed if the program stops."""
    expected = None if context.own_randomness else usual
    harness.place(placement)
    problems = problems_in(run_exchange(harness, case, expected), expected)
    harness.place(Placement())
    return problems


def explained(finding: Finding, cause: str) -> Finding:
    return finding.model_copy(update={"message": f"{cause}: {finding.message}"})
