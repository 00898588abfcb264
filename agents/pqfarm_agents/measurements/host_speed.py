"""Times a host's calls, in turns with the scheme's reference and with a yardstick."""

from collections import defaultdict
from contextlib import ExitStack
from itertools import islice
from statistics import median, median_low

from pqfarm.model.errors import FarmError
from pqfarm.model.hosts import HostRecord
from pqfarm.model.jobs import JobOptions
from pqfarm.model.results import Effort
from pqfarm_agents.build.builder import build
from pqfarm_agents.checks.bad_input import require_rejection
from pqfarm_agents.drivers.host import HostDriver
from pqfarm_agents.measurements.host_counts import doubt_about, hidden_state
from pqfarm_agents.measurements.timing import Timing
from pqfarm_agents.measurements.turns import Rival, Round, Turns
from pqfarm_agents.measurements.yardstick import Yardstick
from pqfarm_agents.session.client import Harness
from pqfarm_agents.session.exchanges import Exchange
from pqfarm_agents.session.plan import Allowance
from pqfarm_agents.session.trial import Trial
from pqfarm_agents.system import machine
from pqfarm_agents.system.outcomes import Failed, Skipped

_ROUNDS = 5


def time_on_host(trial: Trial) -> Timing:
    assert isinstance(trial.driver, HostDriver)
    is_ranked = trial.spec.options.effort is not Effort.QUICK
    reference = _reference(trial) if is_ranked else None
    is_reference = reference is not None and reference.build.key == trial.build.key
    with ExitStack() as owner:
        seen = _Observations(trial, Yardstick(trial.driver, owner) if is_ranked else None)
        rounds = _rounds(trial, None if is_reference else reference, seen, is_ranked)
    ours = [exchange for one in rounds for exchange in one.ours]
    theirs = [exchange for one in rounds for exchange in one.theirs]
    trial.log(f"Fresh seeds timed: {len(ours)}, in {len(rounds)} starts of the program.")
    ratios = {
        name: 1.0 if is_reference else median(one.ratio(name) for one in rounds)
        for name in (trial.scheme.kind.operations if reference else ())
    }
    host = HostRecord(
        conditions=machine.conditions(trial.driver.core),
        peak_memory_bytes=seen.peak_memory_bytes,
        steps={name: median_low(times) for name, times in seen.steps.items()},
        yardstick=seen.yardstick.count if seen.yardstick else None,
    )
    doubt = None
    if seen.yardstick:
        doubt = hidden_state(trial.build, seen.left_behind)
        doubt = doubt or doubt_about(ours, theirs, seen.yardstick)
    return Timing.of(ours, ratios=ratios, host=host, doubt=doubt)


def _rounds(
    trial: Trial, rival: Rival | None, seen: "_Observations", is_ranked: bool
) -> list[Round]:
    most, budget = _ROUNDS if is_ranked else 1, trial.plan.speed.cycles
    turns = Turns(trial, rival, Allowance(trial.plan.speed.exchanges, budget // most))
    rounds: list[Round] = []
    for finished in islice(turns.rounds(seen.after), most):
        rounds.append(finished)
        if sum(one.spent_cycles for one in rounds) > budget:
            break
    return rounds


class _Observations:
    """What is looked at between one pair of exchanges and the next."""

    def __init__(self, trial: Trial, yardstick: Yardstick | None) -> None:
        self._trial = trial
        self._has_rejected = False
        self.yardstick = yardstick
        self.peak_memory_bytes: int | None = None
        self.left_behind: str | None = None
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
            self.left_behind = self.left_behind or harness.left_behind()
            if not self._has_rejected:
                require_rejection(self._trial, harness, exchange)
                self._has_rejected = True


def _reference(trial: Trial) -> Rival | None:
    """Always with the default options, so that all ratios of a scheme are to one program."""
    if not trial.reference:
        return None
    driver = trial.driver
    try:
        built = build(trial.scheme, trial.reference, driver.target, JobOptions(), driver.sandbox)
    except (Failed, Skipped) as error:
        raise FarmError(f"The reference of {trial.scheme.id} is broken. {error}") from None
    return Rival("The reference", built)
