"""Keeps the farm told of a board, and has the board checked whenever that is due."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from threading import Condition, Event, Thread
from uuid import uuid4

from pqfarm.wire.connection import Refused, Unreachable
from pqfarm.wire.lab import (
    MAX_CHECKS_A_REPORT,
    MAX_NOTE,
    BoardReport,
    BoardReportReply,
    Cause,
    Health,
    HealthCheck,
    RecoveryStep,
)
from pqfarm.wire.leases import BoardIdentity
from pqfarm_agents.worker.client import Orchestrator
from pqfarm_agents.worker.interruption import Shutdown

Examination = Callable[[Cause], Iterable[HealthCheck]]

_log = logging.getLogger(__name__)
_DAY_SECONDS = 86_400
_FIRST_RETRY_SECONDS = 60
_LOOK_UP_SECONDS = 0.25


def next_check(failures_in_a_row: int) -> tuple[Cause, float]:
    """Why, and in how many seconds. Ever longer pauses spare a bad board's flash."""
    if not failures_in_a_row:
        return Cause.DAILY, _DAY_SECONDS
    return Cause.RETRY, min(_DAY_SECONDS, _FIRST_RETRY_SECONDS * 2 ** (failures_in_a_row - 1))


class Upkeep:
    """A job and a check never have the board at the same time."""

    def __init__(
        self,
        board: BoardIdentity,
        examine: Examination,
        orchestrator: Orchestrator,
        reply: BoardReportReply,
        shutdown: Shutdown,
    ) -> None:
        self._board = board
        self._examine = examine
        self._orchestrator = orchestrator
        self._reply = reply
        self._shutdown = shutdown
        self._change = Condition()
        self._news = Event()
        self._health = Health.UNKNOWN
        self._unreported: list[HealthCheck] = []
        self._cause, self._due_at = Cause.START, 0.0
        self._in_use = False

    def start(self) -> None:
        for task in (self._keep_reporting, self._keep_checking):
            Thread(target=task, daemon=True).start()

    @contextmanager
    def board_for_a_job(self) -> Iterator[bool]:
        """Waits until the board is fit for one. Yields False if the worker must stop first."""
        with self._using(lambda: self._health is Health.GOOD and not self._is_due()) as obtained:
            yield obtained

    def suspect(self) -> None:
        self._check_now(Cause.FAULT)

    def _check_now(self, cause: Cause) -> None:
        with self._change:
            self._cause, self._due_at = cause, 0.0
            self._change.notify_all()

    def _is_due(self) -> bool:
        return time.monotonic() >= self._due_at

    @contextmanager
    def _using(self, wanted: Callable[[], bool]) -> Iterator[bool]:
        """A drained board is left alone, as someone may be rewiring it."""
        with self._change:
            while not (stopping := self._shutdown.requested()):
                if wanted() and not (self._in_use or self._reply.drained):
                    self._in_use = True
                    break
                self._change.wait(_LOOK_UP_SECONDS)
        try:
            yield not stopping
        finally:
            with self._change:
                self._in_use = False
                self._change.notify_all()

    def _keep_checking(self) -> None:
        failures = 0
        while not self._shutdown.requested():
            with self._using(self._is_due) as obtained:
                if not obtained:
                    return
                with self._change:
                    cause, self._due_at = self._cause, float("inf")
                failures = 0 if self._check(cause) else failures + 1
                with self._change:
                    if not self._is_due():  # An admin may have asked again meanwhile.
                        self._cause, pause = next_check(failures)
                        self._due_at = time.monotonic() + pause

    def _check(self, cause: Cause) -> bool:
        meanwhile = Health.QUARANTINED if cause is Cause.RETRY else None
        self._become(meanwhile or Health.UNKNOWN)
        for check in self._checks(cause):
            if self._shutdown.requested():
                return False  # The signal may have ended the check's programs too.
            if check.passed:
                _log.info("The known image passed.")
                self._become(Health.GOOD, check)
                return True
            _log.warning("The known image failed, after step %s: %s", check.step, check.message)
            self._become(meanwhile or Health.RECOVERING, check)
        _log.error("The board is in quarantine.")
        self._become(Health.QUARANTINED)
        return False

    def _checks(self, cause: Cause) -> Iterator[HealthCheck]:
        try:
            yield from self._examine(cause)
        except Exception as error:  # Were this thread to end, the board would wait for ever.
            _log.exception("The check broke down.")
            message = f"The check broke down: {error!a}"[:MAX_NOTE]
            yield HealthCheck(
                id=uuid4(), cause=cause, step=RecoveryStep.NONE, passed=False, message=message
            )

    def _become(self, health: Health, *checks: HealthCheck) -> None:
        with self._change:
            self._health = health
            self._unreported = [*self._unreported, *checks][-MAX_CHECKS_A_REPORT:]
        self._news.set()

    def _keep_reporting(self) -> None:
        while True:
            self._news.wait(self._reply.report_seconds)
            self._news.clear()
            if self._shutdown.requested():
                return
            try:
                self._report()
            except Refused as refusal:
                _log.error("The farm refused board %s: %s", self._board.name, refusal)
                if refusal.is_final:
                    self._shutdown.turn_away()
            except (Unreachable, ValueError):
                pass  # The next report says all that this one would have.

    def _report(self) -> None:
        with self._change:
            health, checks = self._health, tuple(self._unreported)
        report = BoardReport(**self._board.model_dump(), health=health, checks=checks)
        reply = self._orchestrator.report(report)
        with self._change:
            self._unreported = [check for check in self._unreported if check not in checks]
            if reply.checks_asked != self._reply.checks_asked:
                self._check_now(Cause.ADMIN)
            self._reply = reply
            self._change.notify_all()
