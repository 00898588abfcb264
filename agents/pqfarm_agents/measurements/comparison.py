"""Head against base on a host: a ratio with its interval, and the instructions beside it."""

from collections.abc import Iterator, Sequence
from itertools import islice
from statistics import median, median_low

from pqfarm.model.operations import Operation
from pqfarm.model.profiles import MOST_FUNCTIONS, changes_by_function
from pqfarm.model.results import PairedTiming, Source, Stage
from pqfarm.model.statistics import FEWEST_FOR_AN_INTERVAL, Ratio, median_ratio
from pqfarm_agents.measurements.instructions import count_instructions
from pqfarm_agents.measurements.turns import Rival, Round, least, rounds_beside
from pqfarm_agents.session import budgets
from pqfarm_agents.session.context import Context, RegistryEntry
from pqfarm_agents.session.evidence import OfOperation, Timing

_USUAL_ROUNDS = 9
_NARROW_ENOUGH = 1.015
"""The upper end of an interval over its lower end."""
_TRACEABLE_CYCLES = 2 * 10**9
"""Callgrind is some thirty times slower, but its count of instructions has no noise at all."""


def _measure(context: Context) -> Iterator[OfOperation]:
    if (base := context.base_build()) is None or base.only != context.build.only:
        return
    endless = rounds_beside(context, Rival("The base", base), budgets.ROUND_BESIDE_BASE)
    rounds: list[Round] = []
    for finished in islice(endless, context.budget.runs):
        rounds.append(finished)
        if _are_enough(rounds, context):
            break
    pairs = [exchange for one in rounds for exchange in one.theirs]
    context.log(f"Timed beside the base: {len(pairs)} pairs in {len(rounds)} rounds.")
    ours = Timing([exchange for one in rounds for exchange in one.ours])
    cycles = sum(median_low(ours.samples(name)) for name in context.operations)
    before, after = (
        count_instructions(built, context) if cycles < _TRACEABLE_CYCLES else {}
        for built in (base, context.build)
    )
    for name in context.operations:
        timing = PairedTiming(
            ratio=_ratio(rounds, name),
            pairs=len(pairs),
            base_cycles=round(median(least(theirs, name) for theirs in pairs)),
        )
        if before and after:
            moved = changes_by_function(before[name], after[name])[:MOST_FUNCTIONS]
            totals = before[name].total(), after[name].total()
            timing = timing.model_copy(update={"instructions": totals, "functions": tuple(moved)})
        yield OfOperation(name, timing)


def _are_enough(rounds: Sequence[Round], context: Context) -> bool:
    """By the width of the intervals alone. To stop on where they lie would bias them."""
    if len(rounds) < FEWEST_FOR_AN_INTERVAL:
        return False
    if sum(one.spent_cycles for one in rounds) > context.budget.cycles:
        return True
    ratios = (_ratio(rounds, name) for name in context.operations)
    return len(rounds) >= _USUAL_ROUNDS and all(r.high < r.low * _NARROW_ENOUGH for r in ratios)


def _ratio(rounds: Sequence[Round], operation: Operation) -> Ratio:
    return median_ratio([one.ratio(operation) for one in rounds])


ENTRY = RegistryEntry(
    Stage.SPEED, _measure, lambda c: c.target.source is Source.HOST, budgets.ROUNDS_BESIDE_BASE
)
