"""Times two host programs in turns on one core, so that whatever slows one slows the other."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import islice
from statistics import median

from pqfarm.model.operations import Operation
from pqfarm.model.schemes import Kind
from pqfarm_agents.build.builder import Build
from pqfarm_agents.build.programs import Program
from pqfarm_agents.session.budgets import Budget
from pqfarm_agents.session.cases import Case, fresh_cases
from pqfarm_agents.session.client import Harness
from pqfarm_agents.session.context import Session
from pqfarm_agents.session.exchanges import Exchange, checked_exchange
from pqfarm_agents.system.outcomes import as_farm_error

_REPEATS = 5
"""The first finds the other program's code in the caches. Most do not."""
_WORTH_REPEATING_CYCLES = 20_000_000


@dataclass(frozen=True)
class Rival:
    title: str
    build: Build


@dataclass(frozen=True)
class Round:
    """The exchanges of one start of both programs, on the same seeds.

    Where a process lands in memory can favour it for as long as it lives. So pairs of one round
    share an error, and only rounds are independent of each other.
    """

    ours: list[Exchange]
    theirs: list[Exchange]
    """Empty where there is no rival."""
    spent_cycles: int

    def ratio(self, operation: Operation) -> float:
        pairs = zip(self.ours, self.theirs, strict=True)
        return median(least(ours, operation) / least(theirs, operation) for ours, theirs in pairs)


def least(exchange: Exchange, operation: Operation) -> int:
    return max(1, min(exchange.calls[operation].cycles))


def repeats_after(session: Session, first: Exchange) -> int:
    """How often to run each call on a host, given an exchange that ran each once."""
    # The least of several signatures with fresh randomness would be a lucky one.
    is_random = session.own_randomness and session.kind is Kind.SIGNATURE
    is_slow = sum(call.spent_cycles for call in first.calls.values()) > _WORTH_REPEATING_CYCLES
    # Code in a process of its own is started anew for each call, so its caches stay cold.
    return 1 if is_random or is_slow or session.build.language.is_out_of_process else _REPEATS


class Turns:
    def __init__(self, session: Session, rival: Rival | None, each_round: Budget) -> None:
        self._session = session
        self._rival = rival
        self._each_round = each_round
        self._repeats = 0
        self._pairs_so_far = 0

    def rounds(
        self, between: Callable[[Harness, Exchange], None] = lambda *_: None
    ) -> Iterator[Round]:
        """Without end. `between` gets our program and its exchange after each pair."""
        session = self._session
        while True:
            with ExitStack() as running:
                programs = [running.enter_context(session.start(Program.SPEED))]
                programs[0].left_behind()  # The first look, with which later ones are compared.
                if self._rival:
                    starting = session.start(Program.SPEED, self._rival.build)
                    programs.append(running.enter_context(starting))
                finished = self._round(programs, between)
            yield finished

    def _round(
        self, programs: list[Harness], between: Callable[[Harness, Exchange], None]
    ) -> Round:
        timed: list[list[Exchange]] = [[], []]
        spent = 0
        for case in islice(fresh_cases(self._session.kind), self._each_round.runs):
            # They go first in turn, which cancels a steady drift. Ours starts, to set the repeats.
            sides = list(enumerate(programs))[:: -1 if self._pairs_so_far % 2 else 1]
            self._pairs_so_far += 1
            for side, harness in sides:
                timed[side].append((self._time_rival if side else self._time)(harness, case))
            between(programs[0], timed[0][-1])
            spent = sum(harness.spent_cycles() for harness in programs)
            if spent > self._each_round.cycles:
                break
        return Round(timed[0], timed[1], spent)

    def _time(self, harness: Harness, case: Case) -> Exchange:
        if not self._repeats:
            first = self._session.checked_exchange(harness, case)
            self._repeats = repeats_after(self._session, first)
            if self._repeats == 1:
                return first
        return self._session.checked_exchange(harness, case, self._repeats)

    def _time_rival(self, harness: Harness, case: Case) -> Exchange:
        """Not compared with the oracle, as it may give another of the scheme's sets of answers."""
        assert self._rival
        with as_farm_error(f"{self._rival.title} broke down as it was timed."):
            return checked_exchange(harness, case, self._session.given(case), self._repeats)
