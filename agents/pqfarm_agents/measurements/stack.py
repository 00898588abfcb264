"""The deepest that each operation's stack goes, and the most that it takes of the heap."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from pqfarm.catalogue.targets import firmware_of, virtual_twin
from pqfarm.model.findings import FindingKind
from pqfarm.model.jobs import Via
from pqfarm.model.operations import Operation
from pqfarm.model.results import Finding
from pqfarm_agents.build.programs import Program
from pqfarm_agents.build.tools.diagnostics import too_large
from pqfarm_agents.drivers.virtual import VirtualDriver
from pqfarm_agents.session.cases import fixed_cases, record_cases
from pqfarm_agents.session.client import Call, connect
from pqfarm_agents.session.exchanges import Exchange, run_exchange
from pqfarm_agents.session.trial import Trial
from pqfarm_agents.system.outcomes import Skipped, StackOverflow, failure

_EXTRA_STACK_BYTES = 16 * 2**20
"""An implementation that overflows even this is taken to recurse without end."""


@dataclass(frozen=True)
class Memory:
    stack_bytes: int | None
    heap_bytes: int | None


def run_stack(trial: Trial) -> dict[Operation, Memory]:
    exchanges = [trial.sole_exchange] if trial.sole_exchange else _painted_exchanges(trial)
    return {
        operation: Memory(
            stack_bytes=max(_depth(one.calls[operation]) for one in exchanges),
            heap_bytes=max(one.calls[operation].reply.heap_bytes for one in exchanges),
        )
        for operation in trial.scheme.kind.operations
    }


@contextmanager
def skipping_if_too_deep(trial: Trial) -> Iterator[None]:
    """Turns a stack overflow into a skip, if a board with more RAM would have done."""
    try:
        yield
    except StackOverflow:
        if reason := _ram_needed(trial):
            raise Skipped(Finding(kind=FindingKind.TOO_LARGE, message=reason)) from None
        raise


def _painted_exchanges(trial: Trial) -> list[Exchange]:
    with trial.start(Program.STACK) as harness:
        cases = trial.plan.stack.ration(fixed_cases(trial.scheme.kind, "timed"), harness)
        return [trial.checked_exchange(harness, case) for case in cases]


def _depth(call: Call) -> int:
    if call.counts is not None:
        return call.counts[0].stack_bytes
    if len(call.reply.figures) != 1 or call.reply.figures[0] >= 2**32:
        raise failure(
            FindingKind.HARNESS_BROKEN, "The program reported an impossible depth of stack."
        )
    return call.reply.figures[0]


def _ram_needed(trial: Trial) -> str | None:
    """Measured on a virtual board that is given more RAM below its stack."""
    driver = trial.driver
    twin = virtual_twin(driver.target)
    if twin is None:
        return None
    shared = driver.board, twin, driver.sandbox, driver.deadline_cycles, driver.log
    roomy = VirtualDriver(*shared, via=Via.DIRECT, extra_stack_bytes=_EXTRA_STACK_BYTES)
    with connect(roomy, trial.build.image(Program.TEST)) as harness:
        exchange = run_exchange(harness, next(record_cases(trial.scheme))[1])
    depth, operation = max((_depth(call), name) for name, call in exchange.calls.items())
    excess = depth + roomy.architecture.exception_frame_bytes - harness.hello.stack_room
    if excess <= 0:
        return None
    ram = firmware_of(twin).ram.bytes
    return f"{too_large('RAM', ram + excess, ram)} The stack of {operation} takes {depth:,}."
