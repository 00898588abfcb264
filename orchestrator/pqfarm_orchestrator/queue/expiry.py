"""Ends the leases of agents that have gone silent, unless the silence was the farm's own."""

from datetime import timedelta

from sqlalchemy import case, func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from pqfarm_orchestrator.queue.lifecycle import current_lease, end_lost
from pqfarm_orchestrator.storage.tables.jobs import AttemptRow, JobRow, Outcome, UptimeRow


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
        attempt = current_lease(session, job)
        if attempt and attempt.expires_at < now:
            end_lost(session, job, attempt, Outcome.EXPIRED)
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
