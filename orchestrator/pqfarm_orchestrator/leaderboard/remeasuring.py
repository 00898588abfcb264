"""A host result that was too noisy to rank is measured again."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from pqfarm.model.jobs import JobSpec
from pqfarm.model.results import Doubt, JobResult
from pqfarm.wire.submissions import GIVING_WAY
from pqfarm_orchestrator.queue.turns import queue_jobs
from pqfarm_orchestrator.storage.tables.jobs import JobRow
from pqfarm_orchestrator.storage.tables.results import ResultRow
from pqfarm_orchestrator.storage.tables.submissions import SubmissionRow

MAX_REPEATS = 3
_YARDSTICKS_KEPT = 50
_MUCH_SLOWER = 1.25


def doubted_if_slow(session: Session, platform_id: int, result: JobResult) -> JobResult:
    """An agent cannot see a load that lasts for a whole job. The platform's other jobs show it."""
    if result.doubt or not (result.host and result.host.yardstick):
        return result
    latest = session.scalars(
        select(ResultRow.yardstick)
        .where(ResultRow.platform_id == platform_id, ResultRow.yardstick.is_not(None))
        .order_by(ResultRow.job_id.desc())
        .limit(_YARDSTICKS_KEPT)
    )
    counts = sorted(filter(None, latest))
    # Load only ever adds time, so the lower quartile is what a quiet host takes.
    if counts and result.host.yardstick > _MUCH_SLOWER * counts[len(counts) // 4]:
        return result.model_copy(update={"doubt": Doubt.NOISY})
    return result


def repeats_of(session: Session, job: JobRow) -> list[int]:
    """Of the first job of the series that this one is in."""
    series = select(JobRow.id).filter_by(repeat_of=job.repeat_of or job.id)
    return list(session.scalars(series.order_by(JobRow.id)))


def repeat(session: Session, job: JobRow) -> None:
    if len(repeats_of(session, job)) < MAX_REPEATS:
        spec = JobSpec.model_validate(job.spec).model_copy(update={"baseline": None})
        queue_own_job(session, job.submission_id, spec).repeat_of = job.repeat_of or job.id


def queue_own_job(session: Session, submission_id: int, spec: JobSpec) -> JobRow:
    """Like a night's, it is no part of its submission's report, quota or commit."""
    (job,) = queue_jobs(session, session.get_one(SubmissionRow, submission_id), [spec], GIVING_WAY)
    job.nightly = True
    return job
