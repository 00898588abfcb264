"""Hears boards' reports, takes them out of service, and puts them back."""

import logging
from datetime import timedelta

from sqlalchemy import func, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from pqfarm.wire.lab import BoardReport, BoardReportReply, Health, HealthCheck
from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.queue.boards import IS_ONLINE, note_presence
from pqfarm_orchestrator.refusals import Conflict, NotFound
from pqfarm_orchestrator.storage.tables.boards import BoardRow, HealthCheckRow
from pqfarm_orchestrator.storage.text import storable_model

_GONE_FOR_GOOD = timedelta(days=7)


def drain(session: Session, board_id: int) -> None:
    """The job that it runs may finish."""
    board = _lock(session, board_id)
    board.drained_at = board.drained_at or func.now()


def resume(session: Session, board_id: int) -> None:
    """Its agent checks it first, which is also the way out of quarantine."""
    board = _lock(session, board_id)
    board.drained_at = None
    board.checks_asked += 1


def check(session: Session, board_id: int) -> None:
    """A drained board stays drained, and is checked once it is resumed."""
    _lock(session, board_id).checks_asked += 1


def retire(session: Session, board_id: int) -> None:
    board = _lock(session, board_id)
    if session.scalar(select(IS_ONLINE).where(BoardRow.id == board_id)):
        raise Conflict(f"Board {board.name} is still online. Stop its worker first.")
    board.retired_at = func.now()


def retire_the_long_gone(session: Session) -> None:
    session.execute(
        update(BoardRow)
        .where(BoardRow.retired_at.is_(None), BoardRow.seen_at < func.now() - _GONE_FOR_GOOD)
        .values(retired_at=func.now())
    )


def _lock(session: Session, board_id: int) -> BoardRow:
    board = session.get(BoardRow, board_id, with_for_update={"key_share": True})
    if board is None or board.retired_at:
        raise NotFound(f"There is no board {board_id}. It may have been retired.")
    return board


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
