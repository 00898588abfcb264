"""With no reference, the same sources must at least give the same answers on every target."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from pqfarm.model.agreement import compared_across_targets, rests_on_agreement
from pqfarm.model.results import JobResult
from pqfarm_orchestrator.records.results import load_results
from pqfarm_orchestrator.storage.database import AdvisoryLock
from pqfarm_orchestrator.storage.tables.jobs import JobRow


def results_elsewhere(session: Session, job: JobRow) -> list[JobResult]:
    """Of the submission's jobs on the same sources and other targets, the oldest first."""
    siblings = session.scalars(
        select(JobRow.id)
        .where(JobRow.submission_id == job.submission_id, JobRow.target != job.target)
        .where(JobRow.source_hash == job.source_hash, JobRow.scheme == job.scheme)
    )
    return [result for _, result in sorted(load_results(session, siblings.all()).items())]


def compared_with_other_targets(session: Session, job: JobRow, result: JobResult) -> JobResult:
    if not rests_on_agreement(result):
        return result
    # Or two jobs that end together would each find that the other had not.
    session.execute(select(func.pg_advisory_xact_lock(AdvisoryLock.COMPARE_TARGETS.value)))
    return compared_across_targets(result, results_elsewhere(session, job))
