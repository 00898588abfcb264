"""Times host programs in turns on one core, so that whatever slows one slows the others."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import count, islice
from statistics import median

from pqfarm.model.boards import Board
from pqfarm.model.jobs import JobOptions
from pqfarm.model.operations import Operation
from pqfarm.model.schemes import Kind, Scheme
from pqfarm.model.sources import SourceTree
from pqfarm_agents.build.builder import Build, build
from pqfarm_agents.build.programs import Program
from pqfarm_agents.drivers.choice import driver_for
from pqfarm_agents.session import budgets
from pqfarm_agents.session.budgets import Budget
from pqfarm_agents.session.cases import Case, fresh_cases
from pqfarm_agents.session.client import Harness, connect
from pqfarm_agents.session.context import Session
from pqfarm_agents.session.exchanges import Exchange, checked_exchange
from pqfarm_agents.system.outcomes import as_farm_error
from pqfarm_agents.system.sandbox import Sandbox

Samples = dict[Operation, list[int]]
Between = Callable[[Harness, Exchange], None]


@dataclass(frozen=True)
class Rival:
    title: str
    build: Build


@dataclass(frozen=True)
class Round:
    """The exchanges of one start of every program, on the same seeds.

    Where a process lands in memory can favour it for as long as it lives. So turns of one round
    share an error, and only rounds are independent of each other.
    """

    by_program: list[list[Exchange]]
    spent_cycles: int

    @property
    def ours(self) -> list[Exchange]:
        return self.by_program[0]

    @property
    def theirs(self) -> list[Exchange]:
        """Empty where there is no rival."""
        return self.by_program[1] if len(self.by_program) > 1 else []

    def ratio(self, operation: Operation) -> float:
        pairs = zip(self.ours, self.theirs, strict=True)
        return median(least(ours, operation) / least(theirs, operation) for ours, theirs in pairs)


@dataclass(frozen=True)
class _Entrant:
    start: Callable[[], AbstractContextManager[Harness]]
    take_turn: Callable[[Harness, Sequence[Case]], list[Exchange]]


def least(exchange: Exchange, operation: Operation) -> int:
    return max(1, min(exchange.calls[operation].cycles))


def repeats_after(session: Session, first: Exchange) -> int:
    """How often to run each call on a host, given an exchange that ran each once."""
    most = budgets.REPEATS
    # The least of several signatures with fresh randomness would be a lucky one.
    is_random = session.own_randomness and session.kind is Kind.SIGNATURE
    is_slow = sum(call.spent_cycles for call in first.calls.values()) > most.cycles
    # Code in a process of its own is started anew for each call, so its caches stay cold.
    return 1 if is_random or is_slow or session.build.language.is_out_of_process else most.runs


def rounds_beside(
    session: Session, rival: Rival | None, each_round: Budget, between: Between | None = None
) -> Iterator[Round]:
    """Of a job's program, a seed a turn. `between` gets it and its exchange after each turn."""
    pair = _Pair(session)
    entrants = [_Entrant(pair.start, pair.time)]
    if rival:
        start = partial(session.start, Program.SPEED, rival.build)
        entrants.append(_Entrant(start, partial(pair.time_rival, rival)))
    return _rounds(entrants, session.kind, each_round, between=between)


def time_side_by_side(
    sources: Sequence[tuple[Scheme, SourceTree]],
    board: Board,
    options: JobOptions,
    sandbox: Sandbox,
) -> list[Samples]:
    """Of one kind, whatever their schemes. Each must have passed: only round trips are checked."""
    entrants = []
    for scheme, tree in sources:
        driver = driver_for(board, options.via, sandbox, scheme.deadline_cycles, lambda _: None)
        image = build(scheme, tree, driver.target, options, sandbox).image(Program.SPEED)
        entrants.append(_Entrant(partial(connect, driver, image), _several_seeds))
    kind, each = sources[0][0].kind, budgets.ROUND_SIDE_BY_SIDE
    each_round, seeds = Budget(each.runs, each.cycles * len(entrants)), budgets.TURN.runs
    endless = _rounds(entrants, kind, each_round, seeds, budgets.FEWEST_TURNS_SIDE_BY_SIDE)
    timed: list[Samples] = [{name: [] for name in kind.operations} for _ in entrants]
    for finished in islice(endless, budgets.ROUNDS_SIDE_BY_SIDE.at(options.effort).runs):
        for samples, exchanges in zip(timed, finished.by_program, strict=True):
            for name, counts in samples.items():
                counts += (cycles for one in exchanges for cycles in one.calls[name].cycles)
    return timed


def _rounds(
    entrants: Sequence[_Entrant],
    kind: Kind,
    each_round: Budget,
    seeds_a_turn: int = 1,
    fewest_turns: int = 1,
    between: Between | None = None,
) -> Iterator[Round]:
    """Without end."""
    order = list(enumerate(entrants))
    while True:
        timed: list[list[Exchange]] = [[] for _ in entrants]
        with ExitStack() as running:
            programs = [running.enter_context(one.start()) for one in entrants]
            for turn in count(1):
                cases = list(islice(fresh_cases(kind), seeds_a_turn))
                for place, entrant in order:
                    timed[place] += entrant.take_turn(programs[place], cases)
                order.reverse()  # This cancels a steady drift.
                if between:
                    between(programs[0], timed[0][-1])
                spent = sum(harness.spent_cycles() for harness in programs)
                if turn >= each_round.runs or (turn >= fewest_turns and spent > each_round.cycles):
                    break
        yield Round(timed, spent)


def _several_seeds(harness: Harness, cases: Sequence[Case]) -> list[Exchange]:
    before, exchanges = harness.spent_cycles(), []
    for case in cases:
        exchanges.append(checked_exchange(harness, case))
        if harness.spent_cycles() - before > budgets.TURN.cycles:
            break
    # The first finds another program in the caches, which matters only to a short one.
    return exchanges[1:] or exchanges


class _Pair:
    """A job's program goes first, and its first exchange sets the repeats of both."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._repeats = 0

    @contextmanager
    def start(self) -> Iterator[Harness]:
        with self._session.start(Program.SPEED) as harness:
            harness.left_behind()  # The first look, with which later ones are compared.
            yield harness

    def time(self, harness: Harness, cases: Sequence[Case]) -> list[Exchange]:
        (case,) = cases
        if not self._repeats:
            first = self._session.checked_exchange(harness, case)
            self._repeats = repeats_after(self._session, first)
            if self._repeats == 1:
                return [first]
        return [self._session.checked_exchange(harness, case, self._repeats)]

    def time_rival(self, rival: Rival, harness: Harness, cases: Sequence[Case]) -> list[Exchange]:
        """Not compared with the oracle, as it may give another of the scheme's sets of answers."""
        (case,) = cases
        with as_farm_error(f"{rival.title} broke down as it was timed."):
            return [checked_exchange(harness, case, self._session.given(case), self._repeats)]
