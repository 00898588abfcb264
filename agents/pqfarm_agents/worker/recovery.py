"""Checks a board, and tries ever stronger remedies until it passes."""

import shlex
from collections.abc import Iterator
from contextlib import suppress
from uuid import uuid4

import tenacity

from pqfarm.catalogue.targets import find_target
from pqfarm.model.boards import Board
from pqfarm.model.errors import FarmError
from pqfarm.model.results import Source
from pqfarm.wire.lab import MAX_NOTE, Cause, HealthCheck, RecoveryStep
from pqfarm_agents.drivers.physical import probe_of
from pqfarm_agents.pipeline.known_image import run_known_image
from pqfarm_agents.system.processes import TO_COLLECT, collect, owned
from pqfarm_agents.system.sandbox import Sandbox

_POWER_CYCLE_SECONDS = 60
_UNTIL_ENUMERATED = tenacity.Retrying(
    retry=tenacity.retry_if_exception_type(FarmError),
    stop=tenacity.stop_after_delay(10),
    wait=tenacity.wait_fixed(1),
    reraise=True,
)


def examine(board: Board, sandbox: Sandbox, cause: Cause) -> Iterator[HealthCheck]:
    """Yields each check as it is made. If the last one failed, nothing has helped."""
    for step in _steps_for(board):
        try:
            _take(step, board, sandbox)
            cycles = run_known_image(board, sandbox, _unheard)
        except (FarmError, OSError) as error:
            message = str(error).encode(errors="replace").decode()[:MAX_NOTE]
            yield HealthCheck(id=uuid4(), cause=cause, step=step, passed=False, message=message)
        else:
            yield HealthCheck(id=uuid4(), cause=cause, step=step, passed=True, cycles=cycles)
            return


def _steps_for(board: Board) -> list[RecoveryStep]:
    if find_target(board.target).source is not Source.SILICON:
        return [RecoveryStep.NONE, RecoveryStep.RESET]  # Each start of such a board is a reset.
    return [
        step for step in RecoveryStep if step is not RecoveryStep.POWER_CYCLE or board.power_cycle
    ]


def _take(step: RecoveryStep, board: Board, sandbox: Sandbox) -> None:
    if step is RecoveryStep.NONE or find_target(board.target).source is not Source.SILICON:
        return
    with probe_of(board, sandbox, _unheard) as probe:
        if step is RecoveryStep.RESET:
            probe.reset()
        elif step is RecoveryStep.CONNECT_UNDER_RESET:
            probe.erase_under_reset()
        else:
            _cycle_power(board)
            # USB takes a moment to find the probe again. If it never does, the check will say so.
            with suppress(FarmError):
                _UNTIL_ENUMERATED(probe.read_word, probe.firmware.flash.origin)


def _cycle_power(board: Board) -> None:
    assert board.power_cycle
    with owned(shlex.split(board.power_cycle), **TO_COLLECT) as child:
        finished = collect(child, _POWER_CYCLE_SECONDS)
    if finished.status != 0:
        how = "stalled" if finished.status is None else f"ended with status {finished.status}"
        raise FarmError(f"The power_cycle command {how}. {finished.output.strip()}")


def _unheard(_: str) -> None:
    """What matters of OpenOCD's output is in the error."""
