"""How much each stage does."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from pqfarm.model.results import Effort
from pqfarm.model.schemes import Kind
from pqfarm_agents.session.client import Harness

Item = TypeVar("Item")

_MILLION = 10**6


@dataclass(frozen=True)
class Allowance:
    """A stage stops at so many exchanges or so many cycles, whichever comes first."""

    exchanges: int
    cycles: int

    def ration(self, items: Iterable[Item], harness: Harness) -> Iterator[Item]:
        """Always the first item; then more while one of average cost would still fit."""
        before = harness.spent_cycles()
        for done, item in enumerate(islice(items, self.exchanges)):
            if done and (harness.spent_cycles() - before) * (done + 1) > self.cycles * done:
                return
            yield item


@dataclass(frozen=True)
class Plan:
    test: Allowance
    kat: Allowance
    speed: Allowance
    stack: Allowance
    watched_cycles: int | None
    """Of each call on a virtual board, which runs many times slower while it is watched."""


def plan_for(effort: Effort, kind: Kind) -> Plan:
    # Signing by rejection sampling needs many seeds before its mean settles.
    timed = 100 if kind is Kind.SIGNATURE else 10
    exchanges, millions = {
        Effort.QUICK: ((10, 2, 1, 1), (200, 200, 200, 200)),
        Effort.STANDARD: ((10, 100, timed, 3), (300, 3_000, 2_000, 100)),
        Effort.THOROUGH: ((100, 100, 10 * timed, 10), (10_000, 50_000, 30_000, 1_000)),
    }[effort]
    test, kat, speed, stack = (
        Allowance(n, m * _MILLION) for n, m in zip(exchanges, millions, strict=True)
    )
    return Plan(test, kat, speed, stack, 500 * _MILLION if effort is Effort.QUICK else None)
