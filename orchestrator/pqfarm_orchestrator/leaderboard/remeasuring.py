"""A host result that was too noisy to rank is measured again."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from pqfarm.model.jobs import JobSpec
from pqfarm_orchestrator.queue.own_jobs import queue_own_job
from pqfarm_orchestrator.storage.tables.jobs import JobRow

MAX_REPEATS = 3


def repeats_of(session: Session, job: JobRow) -> list[int]:
    """Of the first job of the series that this one is in."""
    series = select(JobRow.id).filter_by(repeat_of=job.repeat_of or job.id)
    return list(session.scalars(series.order_by(JobRow.id)))


def repeat(session: Session, job: JobRow) -> None:
    if len(repeats_of(session, job)) < MAX_REPEATS:
        spec = JobSpec.model_validate(job.spec).model_copy(update={"baseline": None})
        queue_own_job(session, job.submission_id, spec).repeat_of = job.repeat_of or job.id
