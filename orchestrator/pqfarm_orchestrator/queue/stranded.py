"""Ends the jobs of a target that has been without a healthy board for too long."""

from datetime import timedelta

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from pqfarm.model.findings import FindingKind
from pqfarm_orchestrator.queue.lifecycle import end_unrun
from pqfarm_orchestrator.queue.turns import IS_QUEUED
from pqfarm_orchestrator.storage.tables.boards import BoardRow
from pqfarm_orchestrator.storage.tables.jobs import JobRow, UptimeRow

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
