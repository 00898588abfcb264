"""Hears from boards. Each call leaves the board's row locked."""

import logging
from datetime import timedelta

from sqlalchemy import func
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from pqfarm.wire.lab import BoardReport, BoardReportReply, Health, HealthCheck
from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.queue.boards import note_presence
from pqfarm_orchestrator.storage.tables.boards import BoardRow, HealthCheckRow
from pqfarm_orchestrator.storage.text import storable_model

_log = logging.getLogger(__name__)
_REPORTS_A_LEASE = 3


def hear_report(
    session: Session, agent: Caller, report: BoardReport, version: str | None, lease: timedelta
) -> BoardReportReply:
    news = {"online_until": func.now()} if report.leaving else {"health": report.health}
    board = note_presence(session, agent, report, lease, version=version, **news)
    for check in report.checks:
        _record(session, board, storable_model(check))
    if board.health is Health.GOOD and board.drained_at is None:
        board.fit_at = func.now()
    return BoardReportReply(
        drained=board.drained_at is not None,
        checks_asked=board.checks_asked,
        report_seconds=lease.total_seconds() / _REPORTS_A_LEASE,
    )


def _record(session: Session, board: BoardRow, check: HealthCheck) -> None:
    session.execute(
        insert(HealthCheckRow)
        .values(board_id=board.id, created_at=func.clock_timestamp(), **check.model_dump())
        .on_conflict_do_nothing()
    )
    board.note = None if check.passed else check.message
    if not check.passed:
        _log.warning("Board %s failed its check: %s", board.name, check.message)
