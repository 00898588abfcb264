"""What is measured again: a noisy result from a host, and every entry when an epoch starts."""

from sqlalchemy import select, update
from sqlalchemy.dialects.postgresql import distinct_on
from sqlalchemy.orm import Session

from pqfarm.model.jobs import JobSpec
from pqfarm_orchestrator.leaderboard.entries import ranked_entries
from pqfarm_orchestrator.queue.own_jobs import current_spec, queue_own_job
from pqfarm_orchestrator.records.sources import keep_sources
from pqfarm_orchestrator.storage.tables.jobs import JobRow
from pqfarm_orchestrator.storage.tables.leaderboard import EntryRow
from pqfarm_orchestrator.storage.tables.results import PlatformRow

MAX_REPEATS = 3


def repeats_of(session: Session, job: JobRow) -> list[int]:
    """Of the first job of the series that this one is in."""
    series = select(JobRow.id).filter_by(repeat_of=job.repeat_of or job.id)
    return list(session.scalars(series.order_by(JobRow.id)))


def repeat(session: Session, job: JobRow) -> None:
    if len(repeats_of(session, job)) < MAX_REPEATS:
        spec = JobSpec.model_validate(job.spec).model_copy(update={"baseline": None})
        queue_own_job(session, job.submission_id, spec).repeat_of = job.repeat_of or job.id


def queue_for_epoch(session: Session, epoch: int) -> int:
    """Returns how many jobs it queued. Of two orchestrators, only one finds any to queue."""
    behind = update(EntryRow).where(EntryRow.queued_in_epoch < epoch).values(queued_in_epoch=epoch)
    stale = set(session.scalars(behind.returning(EntryRow.id)))
    if not stale:
        return 0
    keep_sources(session)
    identity = (
        *(PlatformRow.target, EntryRow.scheme, EntryRow.implementation, EntryRow.build),
        *(EntryRow.owner_id, EntryRow.project_id),
    )
    newest_of_each = (
        ranked_entries()
        .add_columns(EntryRow.owner_id)
        .ext(distinct_on(*identity))
        .order_by(*identity, PlatformRow.epoch.desc(), EntryRow.id.desc())
    )
    queued = 0
    for entry in session.execute(newest_of_each).all():
        job = session.get_one(JobRow, entry.job_id)
        if entry.id in stale and (spec := current_spec(session, job, entry.owner_id is None)):
            queue_own_job(session, job.submission_id, spec)
            queued += 1
    return queued
