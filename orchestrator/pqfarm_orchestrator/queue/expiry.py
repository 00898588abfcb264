"""Ends silent leases and jobs that have no board, unless the outage was the farm's own."""

from datetime import timedelta

from sqlalchemy import case, exists, func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from pqfarm.model.findings import FindingKind
from pqfarm_orchestrator.queue.lifecycle import current_lease, end_lost, end_unrun
from pqfarm_orchestrator.queue.turns import IS_QUEUED
from pqfarm_orchestrator.storage.tables.boards import BoardRow
from pqfarm_orchestrator.storage.tables.jobs import AttemptOutcome, AttemptRow, JobRow, UptimeRow


def expire_leases(session: Session, lease: timedelta) -> int:
    """Returns how many ended. Call it several times in each half of a lease."""
    if _note_uptime(session, longest_gap=lease / 2) < lease:
        return 0
    now = session.scalars(select(func.now())).one()
    overdue = select(AttemptRow.job_id).where(
        AttemptRow.outcome.is_(None), AttemptRow.expires_at < now
    )
    jobs = session.scalars(
        select(JobRow).where(JobRow.id.in_(overdue)).with_for_update(skip_locked=True)
    ).all()
    expired = 0
    for job in jobs:
        # A heartbeat may have come in just before the lock was taken.
        if (attempt := current_lease(session, job)) and attempt.expires_at < now:
            end_lost(session, job, attempt, AttemptOutcome.EXPIRED)
            expired += 1
    return expired


def _note_uptime(session: Session, longest_gap: timedelta) -> timedelta:
    """How long it is since the last outage. A healthy lease outlasts any shorter gap."""
    now = func.clock_timestamp()
    was_down = UptimeRow.until < now - longest_gap
    since, until = session.execute(
        insert(UptimeRow)
        .values(id=1, since=now, until=now)
        .on_conflict_do_update(
            index_elements=[UptimeRow.id],
            set_={"since": case((was_down, now), else_=UptimeRow.since), "until": now},
        )
        .returning(UptimeRow.since, UptimeRow.until)
    ).one()
    return until - since


_AT_A_TIME = 200
_TIME_TO_REPORT = timedelta(minutes=10)


def expire_stranded_jobs(session: Session, patience: timedelta) -> int:
    """Returns how many. After an outage of the farm itself, boards first get time to report."""
    up_for = session.scalar(select(UptimeRow.until - UptimeRow.since))
    is_up = session.scalar(select(UptimeRow.until > func.now() - _TIME_TO_REPORT))
    if not (up_for and is_up) or up_for < min(patience, _TIME_TO_REPORT):
        return 0
    cutoff = func.now() - patience
    had_a_board = exists().where(BoardRow.target == JobRow.target, BoardRow.fit_at > cutoff)
    jobs = session.scalars(
        select(JobRow)
        .where(IS_QUEUED, JobRow.created_at < cutoff, ~had_a_board)
        .limit(_AT_A_TIME)
        .with_for_update(skip_locked=True)
    ).all()
    for job in jobs:
        hours = patience / timedelta(hours=1)
        message = (
            f"The job expired: {job.target} had no healthy board for {hours:g} hours. "
            "Run it again once the page /lab shows one."
        )
        end_unrun(session, job, FindingKind.NO_BOARD, message)
    return len(jobs)
