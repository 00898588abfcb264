"""Times a host's calls, in turns with the scheme's reference and with a yardstick."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice
from statistics import median, median_low

from pqfarm.model.findings import FindingKind
from pqfarm.model.hosts import HostRecord
from pqfarm.model.jobs import JobOptions
from pqfarm.model.recipes import Recipe
from pqfarm.model.results import Doubt, Effort, Finding, Source, Stage
from pqfarm_agents.build.builder import build
from pqfarm_agents.drivers.host import HostDriver
from pqfarm_agents.measurements.host_counts import Yardstick, doubt_about, hidden_state
from pqfarm_agents.measurements.turns import Rival, rounds_beside
from pqfarm_agents.session import budgets
from pqfarm_agents.session.client import Harness
from pqfarm_agents.session.context import Context, RegistryEntry, Session
from pqfarm_agents.session.evidence import Evidence, Timing
from pqfarm_agents.session.exchanges import Exchange
from pqfarm_agents.session.rejection import require_rejection
from pqfarm_agents.system import machine

_WARNINGS = {
    Doubt.NOISY: FindingKind.NOISY_TIMING,
    Doubt.UNCONFIRMED: FindingKind.UNCONFIRMED_TIMING,
}


def _measure(context: Context) -> Iterator[Evidence]:
    assert isinstance(context.driver, HostDriver)
    is_ranked = context.effort is not Effort.QUICK
    reference = _reference(context) if is_ranked else None
    is_reference = reference is not None and reference.build.key == context.build.key
    most, budget = budgets.ROUNDS_OF_A_JOB.of(context.spec).runs, context.budget
    each_round = replace(budget, cycles=budget.cycles // most)
    rival, rounds = None if is_reference else reference, []
    with ExitStack() as owner:
        seen = _Observations(context, Yardstick(context.driver, owner) if is_ranked else None)
        for finished in islice(rounds_beside(context, rival, each_round, seen.after), most):
            rounds.append(finished)
            if sum(one.spent_cycles for one in rounds) > budget.cycles:
                break
    ours = [exchange for one in rounds for exchange in one.ours]
    theirs = [exchange for one in rounds for exchange in one.theirs]
    context.log(f"Fresh seeds timed: {len(ours)}, in {len(rounds)} starts of the program.")
    ratios = {
        name: 1.0 if is_reference else median(one.ratio(name) for one in rounds)
        for name in (context.operations if reference else ())
    }
    host = HostRecord(
        conditions=machine.conditions(context.driver.core),
        peak_memory_bytes=seen.peak_memory_bytes,
        steps={name: median_low(times) for name, times in seen.steps.items()},
        yardstick=seen.yardstick.count if seen.yardstick else None,
    )
    doubt, reason = seen.doubt(ours, theirs) or (None, None)
    yield Timing(ours, ratios, host, doubt)
    if doubt:
        yield Finding(kind=_WARNINGS[doubt], message=f"{reason} These figures are not ranked.")


class _Observations:
    """What is looked at between one pair of exchanges and the next."""

    def __init__(self, session: Session, yardstick: Yardstick | None) -> None:
        self._session = session
        self._has_rejected = False
        self.yardstick = yardstick
        self.peak_memory_bytes: int | None = None
        self._left_behind: str | None = None
        self.steps: dict[str, list[int]] = defaultdict(list)

    def after(self, harness: Harness, exchange: Exchange) -> None:
        self.peak_memory_bytes = (
            max(self.peak_memory_bytes or 0, harness.peak_memory_bytes() or 0) or None
        )
        for name, times in harness.steps.items():
            self.steps[name] += times
            times.clear()
        if self.yardstick:
            self.yardstick.measure()
            self._left_behind = self._left_behind or harness.left_behind()
            if not self._has_rejected:
                require_rejection(self._session, harness, exchange)
                self._has_rejected = True

    def doubt(self, ours: list[Exchange], theirs: list[Exchange]) -> tuple[Doubt, str] | None:
        if self.yardstick is None:
            return None
        hidden = hidden_state(self._session.build, self._left_behind)
        return hidden or doubt_about(ours, theirs, self.yardstick)


def _reference(context: Context) -> Rival | None:
    """Always with the default options, so that all ratios of a scheme are to one program."""
    tree, options = context.oracles.reference, JobOptions(only=context.build.only)
    if context.spec.own_reference:
        return None  # It may differ from one job of the scheme to the next.
    if tree is None or Recipe.of(tree).only not in (None, options.only):
        return None
    with context.oracles.blamed():
        built = build(context.scheme, tree, context.target, options, context.driver.sandbox)
    return Rival("The reference", built)


ENTRY = RegistryEntry(
    Stage.SPEED, _measure, lambda c: c.target.source is Source.HOST, budgets.SPEED
)
