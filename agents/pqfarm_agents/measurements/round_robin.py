"""Times several host programs of one kind in turns on one core, whatever their schemes."""

from collections.abc import Sequence
from contextlib import ExitStack

from pqfarm.model.boards import Board
from pqfarm.model.jobs import JobOptions
from pqfarm.model.operations import Operation
from pqfarm.model.results import Effort
from pqfarm.model.schemes import Scheme
from pqfarm.model.sources import SourceTree
from pqfarm_agents.build.builder import build
from pqfarm_agents.build.programs import Program
from pqfarm_agents.drivers.choice import driver_for
from pqfarm_agents.session.cases import Case, fresh_case
from pqfarm_agents.session.client import Harness, connect
from pqfarm_agents.session.exchanges import checked_exchange
from pqfarm_agents.system.sandbox import Sandbox

Samples = dict[Operation, list[int]]

_STARTS = {Effort.QUICK: 1, Effort.STANDARD: 3, Effort.THOROUGH: 9}
"""Where a process lands in memory can favour it for as long as it lives."""
_MOST_TURNS = 15
_FEWEST_TURNS = 2
_START_CYCLES = 10**9
"""What one start may spend on each program, on average."""
_TURN_CYCLES = 20_000_000
_SEEDS_A_TURN = 6


def time_in_turns(
    entrants: Sequence[tuple[Scheme, SourceTree]],
    board: Board,
    options: JobOptions,
    sandbox: Sandbox,
) -> list[Samples]:
    """Each must have passed its checks: only round trips are checked here."""
    programs = []
    for scheme, tree in entrants:
        driver = driver_for(board, options.via, sandbox, scheme.deadline_cycles, lambda _: None)
        built = build(scheme, tree, driver.target, options, sandbox)
        programs.append((driver, built.image(Program.SPEED)))
    kind = entrants[0][0].kind
    timed: list[Samples] = [{name: [] for name in kind.operations} for _ in entrants]
    for _ in range(_STARTS[options.effort]):
        with ExitStack() as running:
            harnesses = [running.enter_context(connect(*one)) for one in programs]
            order = list(zip(harnesses, timed, strict=True))
            for turn in range(1, _MOST_TURNS + 1):
                cases = [fresh_case(kind) for _ in range(_SEEDS_A_TURN)]
                for harness, samples in order:
                    _take_turn(harness, cases, samples)
                order.reverse()  # This cancels a steady drift.
                spent = sum(one.spent_cycles() for one in harnesses)
                if turn >= _FEWEST_TURNS and spent > _START_CYCLES * len(harnesses):
                    break
    return timed


def _take_turn(harness: Harness, cases: Sequence[Case], samples: Samples) -> None:
    before, exchanges = harness.spent_cycles(), []
    for case in cases:
        exchanges.append(checked_exchange(harness, case))
        if harness.spent_cycles() - before > _TURN_CYCLES:
            break
    # The first finds another program in the caches, which matters only to a short one.
    for exchange in exchanges[1:] or exchanges:
        for name, call in exchange.calls.items():
            samples[name] += call.cycles
