"""With no reference, the same sources must at least give the same answers on every target."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from pqfarm.model.agreement import held_to, rests_on_agreement
from pqfarm.model.results import JobResult, KatCoverage
from pqfarm_orchestrator.storage.database import AdvisoryLock
from pqfarm_orchestrator.storage.tables.jobs import JobRow
from pqfarm_orchestrator.storage.tables.results import ResultRow


def answers_elsewhere(session: Session, job: JobRow) -> dict[str, KatCoverage]:
    """By target, of the submission's other jobs on the same sources."""
    siblings = session.execute(
        select(JobRow.target, ResultRow.document["kat"])
        .join(ResultRow, ResultRow.job_id == JobRow.id)
        .where(JobRow.submission_id == job.submission_id, JobRow.target != job.target)
        .where(JobRow.source_hash == job.source_hash, JobRow.scheme == job.scheme)
        .order_by(JobRow.id)
    )
    return {target: KatCoverage.model_validate(kat) for target, kat in siblings if kat}


def held_to_other_targets(session: Session, job: JobRow, result: JobResult) -> JobResult:
    if not rests_on_agreement(result):
        return result
    # Or two jobs that end together would each find that the other had not.
    session.execute(select(func.pg_advisory_xact_lock(AdvisoryLock.COMPARE_TARGETS.value)))
    return held_to(result, answers_elsewhere(session, job))
