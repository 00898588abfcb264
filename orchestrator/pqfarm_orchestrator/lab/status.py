"""The boards and the queues as they are now."""

from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, Float, cast, func, select
from sqlalchemy.orm import Session

from pqfarm.wire.lab import BoardState, BoardStatus, LabStatus, QueueStatus
from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.identity.visibility import visible_to
from pqfarm_orchestrator.queue.boards import IS_ONLINE, boards_by_target
from pqfarm_orchestrator.queue.turns import IS_QUEUED
from pqfarm_orchestrator.storage.tables.accounts import TokenRow
from pqfarm_orchestrator.storage.tables.boards import BoardRow, HealthCheckRow
from pqfarm_orchestrator.storage.tables.jobs import AttemptRow, JobRow, SubmissionRow

RECENT = timedelta(days=1)
_CHECKS_SHOWN = 15
_IS_LEASE = AttemptRow.outcome.is_(None)


def lab_status(session: Session, viewer: Caller | None) -> LabStatus:
    boards = _boards(session, viewer)
    return LabStatus(boards=boards, queues=_queues(session, {board.target for board in boards}))


def state_of(online: bool, drained: bool, busy: bool) -> BoardState:
    if not online:
        return BoardState.OFFLINE
    if drained:
        return BoardState.DRAINING if busy else BoardState.DRAINED
    return BoardState.RUNNING if busy else BoardState.IDLE


def _boards(session: Session, viewer: Caller | None) -> tuple[BoardStatus, ...]:
    found = session.execute(
        select(BoardRow, TokenRow.name, IS_ONLINE, JobRow.id, visible_to(viewer))
        .join(TokenRow, TokenRow.id == BoardRow.token_id)
        .outerjoin(AttemptRow, (AttemptRow.board_id == BoardRow.id) & _IS_LEASE)
        .outerjoin(JobRow, JobRow.id == AttemptRow.job_id)
        .outerjoin(SubmissionRow, SubmissionRow.id == JobRow.submission_id)
        .where(BoardRow.retired_at.is_(None))
        .order_by(TokenRow.name, BoardRow.name)
    )
    return tuple(
        BoardStatus(
            id=board.id,
            agent=agent,
            name=board.name,
            target=board.target,
            version=board.version,
            state=state_of(online, board.drained_at is not None, job_id is not None),
            health=board.health,
            drained=board.drained_at is not None,
            seen_at=board.seen_at,
            job_id=job_id if visible else None,
            note=board.note if viewer and viewer.is_admin else None,
        )
        for board, agent, online, job_id, visible in found
    )


def _queues(session: Session, with_boards: set[str]) -> tuple[QueueStatus, ...]:
    def by_target(figure: ColumnElement[Any], *where: ColumnElement[bool]) -> dict[str, Any]:
        figures = select(JobRow.target, figure).where(*where).group_by(JobRow.target)
        return dict(session.execute(figures).all())

    of_job = AttemptRow.job_id == JobRow.id
    started_lately = of_job, AttemptRow.fence == 1, AttemptRow.started_at > func.now() - RECENT
    waited = _seconds(AttemptRow.started_at - JobRow.created_at)
    queued = by_target(func.count(), IS_QUEUED)
    running = by_target(func.count(), of_job, _IS_LEASE)
    longest = by_target(_seconds(func.now() - func.min(JobRow.created_at)), IS_QUEUED)
    median = by_target(func.percentile_cont(0.5).within_group(waited), *started_lately)
    healthy = boards_by_target(session)
    return tuple(
        QueueStatus(
            target=target,
            healthy_boards=healthy.get(target, 0),
            queued=queued.get(target, 0),
            running=running.get(target, 0),
            longest_wait_seconds=longest.get(target),
            median_wait_seconds=median.get(target),
        )
        for target in sorted({*with_boards, *queued, *running})
    )


def _seconds(interval: ColumnElement[Any]) -> ColumnElement[float]:
    return cast(func.extract("epoch", interval), Float)


def latest_checks(session: Session) -> list[tuple[HealthCheckRow, str]]:
    checks = select(HealthCheckRow, BoardRow.name).join(BoardRow)
    newest = checks.order_by(HealthCheckRow.created_at.desc()).limit(_CHECKS_SHOWN)
    return list(session.execute(newest))


def boards_of_token(session: Session, token_id: int) -> list[BoardRow]:
    boards = select(BoardRow).filter_by(token_id=token_id, retired_at=None)
    return list(session.scalars(boards.order_by(BoardRow.name)))
