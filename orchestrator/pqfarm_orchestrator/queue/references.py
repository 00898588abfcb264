from sqlalchemy import delete, select
from sqlalchemy.dialects.postgresql import distinct_on, insert
from sqlalchemy.orm import Session

from pqfarm.catalogue.targets import find_target
from pqfarm.model.errors import BadInput
from pqfarm.model.implementations import Implementation
from pqfarm.model.jobs import JobSpec
from pqfarm.model.results import Source, Verdict
from pqfarm.model.schemes import Scheme
from pqfarm.wire.references import AdoptedReference, Adoption
from pqfarm.wire.submissions import LOW_PRIORITY
from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.identity.visibility import may_change
from pqfarm_orchestrator.queue.jobs import visible_job
from pqfarm_orchestrator.queue.turns import queue_jobs
from pqfarm_orchestrator.refusals import Conflict, Forbidden, NotFound
from pqfarm_orchestrator.storage.tables.jobs import JobRow, SubmissionRow
from pqfarm_orchestrator.storage.tables.references import ReferenceRow
from pqfarm_orchestrator.storage.tables.results import ResultRow


def chosen_reference(session: Session, scheme: Scheme) -> Implementation | None:
    chosen = session.get(ReferenceRow, scheme.id)
    if chosen is None:
        return None
    if chosen.kind is not scheme.kind:
        raise BadInput(f"On this farm {scheme.id} is a {chosen.kind}. Give your scheme another id.")
    return Implementation.model_validate(chosen.implementation)


def with_current_reference(session: Session, spec: JobSpec) -> JobSpec:
    if spec.scheme.reference:
        return spec
    return preferring(chosen_reference(session, spec.scheme), spec)


def preferring(the_farms: Implementation | None, spec: JobSpec) -> JobSpec:
    """A job keeps its own reference only while the farm has none."""
    return spec if spec.own_reference and not the_farms else spec.with_reference(the_farms)


def own_reference_of(session: Session, viewer: Caller | None, job_id: int) -> str:
    """Its hash. A submission's licence does not cover it, so it is never shown to everyone."""
    job = visible_job(session, viewer, job_id)
    if not (job.reference_hash and job.read_spec().own_reference):
        raise NotFound(f"No reference came with job {job_id}.")
    if not may_change(session, viewer, job.submission):
        raise Forbidden("Only the job's owner and the admins can download its reference.")
    return job.reference_hash


def list_references(session: Session) -> list[AdoptedReference]:
    rows = session.scalars(select(ReferenceRow).order_by(ReferenceRow.scheme))
    return [
        AdoptedReference(scheme=row.scheme, job_id=row.job_id, **row.implementation) for row in rows
    ]


def obstacle_to_choosing(session: Session, job: JobRow) -> str | None:
    result = session.get(ResultRow, job.id)
    if job.read_spec().scheme.reference:
        return f"{job.scheme} comes with a reference."
    if not result or result.verdict is not Verdict.PASS:
        return "A reference must have passed its job."
    if find_target(job.target).source is not Source.HOST:
        return "A reference runs on the agent's host, so choose a job that passed on x86-64."
    if job.submission.published_at is None:
        return "A reference must be published, so that anyone can see what it vouches for."
    return None


def choose_reference(session: Session, job: JobRow) -> None:
    """What has passed unranked so far is queued again, to be checked against it."""
    if obstacle := obstacle_to_choosing(session, job):
        raise Conflict(obstacle)
    spec = job.read_spec()
    chosen = insert(ReferenceRow).values(
        scheme=job.scheme,
        kind=spec.scheme.kind,
        implementation=spec.implementation.model_dump(mode="json"),
        source_hash=job.source_hash,
        job_id=job.id,
    )
    if session.scalar(chosen.on_conflict_do_nothing().returning(ReferenceRow.scheme)) is None:
        raise Conflict(f"{job.scheme} has a reference already. Withdraw that first.")
    for earlier in _passed_unverified(session, spec.scheme):
        again = with_current_reference(session, earlier.read_spec())
        queue_jobs(session, earlier.submission, [again], LOW_PRIORITY)


def adopt(session: Session, job: JobRow) -> Adoption:
    """One of many, which an obstacle to it must not stop."""
    try:
        choose_reference(session, job)
    except Conflict as obstacle:
        return Adoption(job_id=job.id, scheme=job.scheme, obstacle=str(obstacle))
    return Adoption(job_id=job.id, scheme=job.scheme)


def withdraw_reference(session: Session, job: JobRow) -> None:
    session.execute(delete(ReferenceRow).filter_by(job_id=job.id))


def withdraw_references_of(session: Session, submission: SubmissionRow) -> None:
    its_jobs = select(JobRow.id).filter_by(submission_id=submission.id)
    session.execute(delete(ReferenceRow).where(ReferenceRow.job_id.in_(its_jobs)))


def _passed_unverified(session: Session, scheme: Scheme) -> list[JobRow]:
    alike = JobRow.submission_id, JobRow.source_hash, JobRow.target
    return list(
        session.scalars(
            select(JobRow)
            .join(ResultRow, ResultRow.job_id == JobRow.id)
            .where(JobRow.scheme == scheme.id, JobRow.spec["scheme"]["kind"].astext == scheme.kind)
            .where(ResultRow.verdict == Verdict.PASS)
            .where(~ResultRow.verified | JobRow.spec.has_key("own_reference"))
            .ext(distinct_on(*alike))
            .order_by(*alike, JobRow.id.desc())
        )
    )
