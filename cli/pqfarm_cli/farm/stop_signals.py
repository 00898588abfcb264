"""Ctrl-C, SIGTERM and SIGHUP stop the farm, and cannot cut its stopping short."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Stopped(SystemExit):
    """Its exit status is the shell's own for that signal."""


@contextmanager
def stoppable() -> Iterator[None]:
    """Inside, a signal raises `Stopped`. Afterwards signals do nothing, for the clean-up's sake."""
    listening = True

    def stop(number: int, _frame: object) -> None:
        if listening:
            raise Stopped(128 + number)

    for number in _SIGNALS:
        # Under nohup, a hang-up is meant to change nothing.
        if number != signal.SIGHUP or signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, stop)
    try:
        yield
    finally:
        listening = False
