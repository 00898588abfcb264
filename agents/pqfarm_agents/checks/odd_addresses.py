"""Each buffer at an odd address. The API takes pointers to bytes, which promise no alignment."""

from collections.abc import Iterator
from contextlib import ExitStack

from pqfarm.model.findings import FindingKind
from pqfarm.model.labels import Label, LabelValue
from pqfarm.model.operations import Buffer
from pqfarm.model.results import Finding, Stage, Tested
from pqfarm_agents.build.programs import Program
from pqfarm_agents.session import budgets
from pqfarm_agents.session.client import Harness
from pqfarm_agents.session.context import Context, RegistryEntry
from pqfarm_agents.session.evidence import Evidence, Labelled
from pqfarm_agents.session.messages import Placement
from pqfarm_agents.session.placed import can_be_placed, problems_when_placed
from pqfarm_agents.system.outcomes import Failed


class _Trials:
    """They run in a program of their own, which is started again after each fault."""

    def __init__(self, context: Context, running: ExitStack) -> None:
        self._context, self._running = context, running
        self._harness: Harness | None = None

    def problem_with(self, *odd: Buffer) -> Finding | None:
        context, first = self._context, self._context.first
        if self._harness is None:
            self._harness = self._running.enter_context(context.start_aside(Program.TEST))
        harness = self._harness
        try:
            found = problems_when_placed(context, harness, Placement(odd), first.case, first.values)
        except Failed as failed:
            self._running.close()
            self._harness, found = None, list(failed.findings)
        return next(iter(found), None)


def _check(context: Context) -> Iterator[Evidence]:
    used = (one for operation in context.operations for one in operation.reads + operation.writes)
    buffers = sorted(set(used))
    with ExitStack() as running:
        trials = _Trials(context, running)
        together = trials.problem_with(*buffers)
        # One at a time names the buffer, and finds code that tests one pointer and trusts another.
        affordable = min(context.budget.runs, context.budget.cycles // max(1, context.first_cycles))
        alone = buffers if together else buffers[: affordable - 1]
        problems = [one for one in (*map(trials.problem_with, alone), together) if one]
    context.log(f"Buffers at odd addresses: all together, and {len(alone)} alone.")
    yield Tested(exchanges=1 + len(alone) - len(problems))
    for problem in problems:
        if context.target.firmware and problem.kind is FindingKind.UNALIGNED_ACCESS:
            context.log(problem.message)
            yield Labelled(Label.NEEDS_ALIGNMENT, LabelValue.YES)
        else:
            yield problem if context.target.firmware else _with_cause(problem)
            return


def _with_cause(problem: Finding) -> Finding:
    """A host reports an unaligned access as it does any other bad one."""
    if problem.kind is not FindingKind.FAULT:
        return problem
    cause = "It runs on aligned buffers, so it assumes an alignment that the API does not promise."
    changes = {"kind": FindingKind.UNALIGNED_ACCESS, "message": f"{problem.message} {cause}"}
    return problem.model_copy(update=changes)


ENTRY = RegistryEntry(
    Stage.TEST, _check, can_be_placed, budgets.ODD_ADDRESSES, only_if_passing=True
)
