"""Keeps the farm's processes running, and stops them in the reverse of their starting order."""

import signal
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from pqfarm.model.errors import FarmError
from pqfarm_cli.farm.child import Child

_MAX_RESTARTS_A_MINUTE = 5
_PAUSES_SECONDS = (0, 1, 5, 15, 60, 300)
"""Before a service that is not essential is started again, by its failures in a row."""
_STEADY_SECONDS = 60
_FAILING_AFTER = 3


class Service(Protocol):
    child: Child

    def start(self) -> None: ...

    def stop(self) -> None: ...


@dataclass
class Daemon:
    """A service that is one command."""

    name: str
    command: Sequence[str]
    environment: dict[str, str]
    log: Path
    pass_fds: Sequence[int] = ()
    token: Callable[[], str] | None = None
    """Asked at each start, since the last one may have been revoked."""
    child: Child = field(init=False)

    def start(self) -> None:
        environment = self.environment | ({"PQFARM_TOKEN": self.token()} if self.token else {})
        self.child = Child(
            self.name, self.command, log=self.log, environment=environment, pass_fds=self.pass_fds
        )

    def stop(self) -> None:
        self.child.stop()


@dataclass
class _Supervised:
    service: Service
    essential: bool
    started_at: float = field(default_factory=time.monotonic)
    failures_in_a_row: int = 0
    restart_at: float | None = None


class Supervisor:
    def __init__(self, cleanup: ExitStack, warn: Callable[[str], None]) -> None:
        self._cleanup = cleanup
        self._warn = warn
        self._supervised: list[_Supervised] = []
        self._restart_times: list[float] = []

    def start(self, service: Service, essential: bool = True) -> None:
        service.start()
        self._cleanup.callback(service.stop)
        self._supervised.append(_Supervised(service, essential))

    def tend(self) -> None:
        """Starts again whatever has ended. Only an essential service can end the farm."""
        for each in self._supervised:
            if each.essential:
                self._tend_essential(each.service)
            else:
                self._tend_other(each)

    def keeps_failing(self, service: Service) -> bool:
        (found,) = (each for each in self._supervised if each.service is service)
        return found.restart_at is not None and found.failures_in_a_row >= _FAILING_AFTER

    def _tend_essential(self, service: Service) -> None:
        try:
            service.child.check()
        except FarmError:
            if service.child.gave_up or not self._may_restart():
                raise
            self._warn(f"{service.child.name} {service.child.ending}; starting it again.")
            service.start()

    def _tend_other(self, each: _Supervised) -> None:
        try:
            if each.restart_at is None:
                each.service.child.check()
            elif time.monotonic() >= each.restart_at:
                each.restart_at, each.started_at = None, time.monotonic()
                each.service.start()
        except FarmError as failure:
            self._plan_restart(each, failure)

    def _plan_restart(self, each: _Supervised, failure: FarmError) -> None:
        if time.monotonic() - each.started_at > _STEADY_SECONDS:
            each.failures_in_a_row = 0
        pause = _PAUSES_SECONDS[min(each.failures_in_a_row, len(_PAUSES_SECONDS) - 1)]
        each.failures_in_a_row += 1
        each.restart_at = time.monotonic() + pause
        when = f" in {pause} s" if pause else ""
        # The end of its log is worth the screen only once starting it again has not helped.
        cause = str(failure) if each.failures_in_a_row > 1 else str(failure).partition("\n")[0]
        self._warn(f"{cause}\nThe site stays up, and the farm is starting it again{when}.")

    def _may_restart(self) -> bool:
        now = time.monotonic()
        self._restart_times = [then for then in self._restart_times if now - then < 60] + [now]
        return len(self._restart_times) <= _MAX_RESTARTS_A_MINUTE


class StopRequested(SystemExit):
    """Its exit status is the shell's own for that signal."""


@contextmanager
def stoppable() -> Iterator[None]:
    """Inside, a signal raises `StopRequested`. Afterwards none can cut the clean-up short."""
    listening = True

    def stop(number: int, _frame: object) -> None:
        if listening:
            raise StopRequested(128 + number)

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        # Under nohup, a hang-up is meant to change nothing.
        if number != signal.SIGHUP or signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, stop)
    try:
        yield
    finally:
        listening = False
