"""A board's timed seeds are fixed, so code could store answers to them. Fresh seeds show that."""

from collections.abc import Mapping, Sequence
from math import sqrt
from statistics import median

from pqfarm.model.findings import FindingKind
from pqfarm.model.operations import Operation
from pqfarm.model.schemes import Kind
from pqfarm_agents.session.budgets import fresh_from_oracle
from pqfarm_agents.session.cases import fresh_cases
from pqfarm_agents.session.client import Harness
from pqfarm_agents.session.context import Context
from pqfarm_agents.session.exchanges import Exchange
from pqfarm_agents.system.outcomes import failure

_MIN_SEEDS = {Kind.KEM: 1, Kind.SIGNATURE: 10}
_MIN_SEEDS_PAST_BUDGET = 3
_MOST_SEEDS = 96
_ENOUGH_SEEDS = 32
"""Among so many, an honest loop that rejects samples has had a short run."""
_BEYOND_CHANCE = 20
_MARGIN = 1.01
_WORTH_MORE_SEEDS, _CERTAIN = 1.0, 5.5
"""Standard deviations. Honest code passes the second about once in fifty million jobs."""


def check_against_fresh_seeds(
    context: Context, harness: Harness, timed: Sequence[Exchange]
) -> None:
    """Draws seeds until each operation has been as quick on them as it is on the fixed ones."""
    kind, operations = context.kind, context.operations
    most = (
        min(_MOST_SEEDS, fresh_from_oracle(context.spec)) if context.only_verifies else _MOST_SEEDS
    )

    def counts(exchanges: Sequence[Exchange]) -> Mapping[Operation, list[int]]:
        return {name: [one.calls[name].cycles[0] for one in exchanges] for name in operations}

    fixed, drawn = counts(timed), []
    limit = harness.spent_cycles() + context.budget.cycles
    for seeds, case in enumerate(fresh_cases(kind), start=1):
        drawn.append(context.checked_exchange(harness, case))
        fresh = counts(drawn)
        suspects = [one for one in operations if is_suspect(fresh[one], fixed[one])]
        cleared = not suspects and seeds >= min(_MIN_SEEDS[kind], len(timed) // 4)
        out_of_time = seeds >= _MIN_SEEDS_PAST_BUDGET and harness.spent_cycles() > limit
        if cleared or out_of_time or seeds == most:
            break
    for name in suspects:
        if is_proven(fresh[name], fixed[name]):
            raise failure(
                FindingKind.STORED_ANSWERS,
                f"{name} is quicker on the timed seeds than on {len(drawn)} fresh ones: "
                f"{min(fixed[name]):,} at best and {round(median(fixed[name])):,} in the median, "
                f"against {min(fresh[name]):,} and {round(median(fresh[name])):,}. "
                "Its figures would not hold for other input.",
            )


def is_suspect(fresh: Sequence[int], fixed: Sequence[int]) -> bool:
    return _never_as_quick(fresh, fixed) or _slower_by_rank(fresh, fixed) > _WORTH_MORE_SEEDS


def is_proven(fresh: Sequence[int], fixed: Sequence[int]) -> bool:
    enough = len(fresh) >= _ENOUGH_SEEDS or min(fresh) > _BEYOND_CHANCE * min(fixed)
    return (enough and _never_as_quick(fresh, fixed)) or _slower_by_rank(fresh, fixed) > _CERTAIN


def _never_as_quick(fresh: Sequence[int], fixed: Sequence[int]) -> bool:
    """The median shows help with most seeds, and the minimum shows stored answers to a few."""
    return min(fresh) > min(_MARGIN * median(fixed), 2 * min(fixed))


def _slower_by_rank(fresh: Sequence[int], fixed: Sequence[int]) -> float:
    """Mann and Whitney's z. It shows code that knows which of its attempts will be accepted."""
    pairs = len(fresh) * len(fixed)
    slower = sum(one > _MARGIN * other for one in fresh for other in fixed)
    return (slower - pairs / 2) / sqrt(pairs * (len(fresh) + len(fixed) + 1) / 12)
