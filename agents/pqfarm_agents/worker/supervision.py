"""Runs a worker for each of an agent's boards, and starts again any that dies."""

import logging
import signal
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack
from subprocess import DEVNULL

from pqfarm.model.boards import Board
from pqfarm_agents.system.processes import owned, wait_for_exit

_log = logging.getLogger(__name__)
_LOOK_SECONDS = 0.2
_RESTART_SECONDS = 5
_STOP_SECONDS = 20
_REFUSED = 2


def board_flag(key: str) -> str:
    return "--board" if key == "name" else f"--{key.replace('_', '-')}"


def worker_command(board: Board) -> list[str]:
    keys = board.model_dump(exclude_none=True)
    flags = (f"{board_flag(key)}={value}" for key, value in keys.items())
    # -P: import nothing from the working folder.
    return [sys.executable, "-P", "-m", "pqfarm_agents.worker", *flags]


class _Worker:
    def __init__(self, board: Board, owner: ExitStack) -> None:
        self._board = board
        self._owner = owner.enter_context(ExitStack())
        self._start()

    def tend(self) -> None:
        """At most one start in a few seconds, so that a worker that cannot start does not spin."""
        status = self.child.poll()
        if status not in (None, _REFUSED) and time.monotonic() > self._restart_at:
            _log.warning("The worker of %s ended (%s). Restarting it.", self._board.name, status)
            self._owner.close()
            self._start()

    def _start(self) -> None:
        self._restart_at = time.monotonic() + _RESTART_SECONDS
        self.child = self._owner.enter_context(owned(worker_command(self._board), stdin=DEVNULL))


def supervise(boards: Sequence[Board]) -> int:
    """Runs until a signal, or until the farm refuses a worker. Returns the exit status."""
    signalled: list[int] = []
    for stop in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        if stop != signal.SIGHUP or signal.getsignal(stop) is not signal.SIG_IGN:
            signal.signal(stop, lambda number, _: signalled.append(number))
    with ExitStack() as owner:
        workers = [_Worker(board, owner) for board in boards]
        while not signalled and all(worker.child.poll() != _REFUSED for worker in workers):
            for worker in workers:
                worker.tend()
            time.sleep(_LOOK_SECONDS)
        for worker in workers:
            worker.child.terminate()
        deadline = time.monotonic() + _STOP_SECONDS
        for worker in workers:
            wait_for_exit(worker.child, max(0, deadline - time.monotonic()))
    return 0 if signalled else _REFUSED
