"""Inspects an upload for the farm, whose orchestrator never runs a build script."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from threading import Event, Thread

from pqfarm.intake.inspection import Intake
from pqfarm.intake.packing import unpacked
from pqfarm.intake.upload import Upload
from pqfarm.model.errors import BadInput, FarmError
from pqfarm.model.hints import Hints
from pqfarm.wire.connection import Refused, through_outages
from pqfarm.wire.inspections import MAX_LOG, InspectionLease, InspectionNews, InspectionReport
from pqfarm.wire.leases import BoardIdentity
from pqfarm_agents.worker.client import Orchestrator
from pqfarm_agents.worker.interruption import (
    Interrupted,
    Shutdown,
    alert_main_thread,
    interrupted_when,
)

Inspect = Callable[[Upload, str | None, Hints, Callable[[str], None]], Intake]

_log = logging.getLogger(__name__)
_BEAT_SECONDS = 0.5


def inspect_if_asked(
    board: BoardIdentity, inspect: Inspect, orchestrator: Orchestrator, shutdown: Shutdown
) -> None:
    """If anything goes wrong with the farm, the lease runs out and another agent has a try."""
    try:
        if lease := orchestrator.claim_inspection(board):
            _log.info("Inspecting upload %d.", lease.id)
            _Attempt(lease, orchestrator, shutdown).see_through(inspect)
    except FarmError as error:
        _log.error("Left an inspection to the farm: %s", error)


class _Attempt:
    def __init__(self, lease: InspectionLease, orchestrator: Orchestrator, shutdown: Shutdown):
        self._lease, self._orchestrator, self._shutdown = lease, orchestrator, shutdown
        self._text, self._is_lost, self._closed = "", False, Event()

    def see_through(self, inspect: Inspect) -> None:
        Thread(target=self._beat_until_closed, daemon=True).start()
        try:
            with suppress(Interrupted):
                with interrupted_when(lambda: self._is_lost or self._shutdown.requested()):
                    report = self._report(inspect)
                try:
                    self._deliver(report)
                except Refused as refusal:
                    self._deliver(self._problem(f"The farm refused the report: {refusal}", True))
        finally:
            self._closed.set()

    def _report(self, inspect: Inspect) -> InspectionReport:
        request = self._lease.request
        try:
            intake = inspect(unpacked(request), request.scheme, request.hints, self._note)
            return InspectionReport.of(intake.implementations, intake.unusable, self._text)
        except (BadInput, FarmError) as error:
            return self._problem(str(error), isinstance(error, FarmError))
        except Exception as error:  # Every inspection ends, even on a bug of ours.
            _log.exception("The inspection broke down.")
            return self._problem(f"The agent broke down: {error!r}", True)

    def _problem(self, text: str, is_farms_fault: bool) -> InspectionReport:
        return InspectionReport(
            log=self._text, problem=_sendable(text), is_farms_fault=is_farms_fault
        )

    def _deliver(self, report: InspectionReport) -> None:
        send = partial(self._orchestrator.finish_inspection, self._lease, report)
        through_outages(send, self._shutdown.requested)

    def _note(self, line: str) -> None:
        self._text = _sendable(f"{self._text}{line}\n")

    def _beat_until_closed(self) -> None:
        while not self._closed.wait(min(_BEAT_SECONDS, self._lease.seconds / 8)):
            with suppress(FarmError):
                news = InspectionNews(log=self._text)
                if not self._orchestrator.renew_inspection(self._lease, news).carry_on:
                    self._is_lost = True
                    alert_main_thread()


def _sendable(text: str) -> str:
    return text.encode(errors="replace").decode().replace("\0", "")[:MAX_LOG]
