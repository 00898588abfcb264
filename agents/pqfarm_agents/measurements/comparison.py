"""Head against base on a host: a ratio with its interval, and the instructions beside it."""

from collections.abc import Sequence
from statistics import median

from pqfarm.model.operations import Operation
from pqfarm.model.results import PairedTiming
from pqfarm.model.statistics import FEWEST_FOR_AN_INTERVAL, Ratio, median_ratio
from pqfarm_agents.build.builder import Build
from pqfarm_agents.measurements.instructions import count_instructions
from pqfarm_agents.measurements.turns import Rival, Round, Turns, least
from pqfarm_agents.session.plan import Allowance
from pqfarm_agents.session.trial import Trial

_EACH_ROUND = Allowance(exchanges=10, cycles=100_000_000)
_USUAL_ROUNDS = 9
_MOST_ROUNDS = 31
_NARROW_ENOUGH = 1.015
"""The upper end of an interval over its lower end."""
_BUDGET_CYCLES = 10 * 10**9
_TRACEABLE_CYCLES = 2 * 10**9
"""Callgrind is some thirty times slower."""


def time_beside_base(trial: Trial, base: Build, cycles: int) -> dict[Operation, PairedTiming]:
    """`cycles` is what one of the trial's exchanges takes."""
    kind, sandbox = trial.scheme.kind, trial.driver.sandbox
    rounds: list[Round] = []
    for finished in Turns(trial, Rival("The base", base), _EACH_ROUND).rounds():
        rounds.append(finished)
        if _are_enough(rounds, kind.operations):
            break
    pairs = [exchange for one in rounds for exchange in one.theirs]
    trial.log(f"Timed beside the base: {len(pairs)} pairs in {len(rounds)} rounds.")
    before, after = (
        count_instructions(built, kind, sandbox) if cycles < _TRACEABLE_CYCLES else {}
        for built in (base, trial.build)
    )
    return {
        name: PairedTiming(
            ratio=_ratio(rounds, name),
            pairs=len(pairs),
            base_cycles=round(median(least(theirs, name) for theirs in pairs)),
            instructions=(before[name], after[name]) if before and after else None,
        )
        for name in kind.operations
    }


def _are_enough(rounds: Sequence[Round], operations: Sequence[Operation]) -> bool:
    """By the width of the intervals alone. To stop on where they lie would bias them."""
    if len(rounds) < FEWEST_FOR_AN_INTERVAL:
        return False
    if len(rounds) == _MOST_ROUNDS or sum(one.spent_cycles for one in rounds) > _BUDGET_CYCLES:
        return True
    ratios = (_ratio(rounds, name) for name in operations)
    return len(rounds) >= _USUAL_ROUNDS and all(r.high < r.low * _NARROW_ENOUGH for r in ratios)


def _ratio(rounds: Sequence[Round], operation: Operation) -> Ratio:
    return median_ratio([one.ratio(operation) for one in rounds])
