"""What its owner can do with a submission once it is made."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from pqfarm.wire.submissions import JobState, Publication
from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.identity.visibility import own_submission
from pqfarm_orchestrator.queue.jobs import visible_job
from pqfarm_orchestrator.queue.lifecycle import end_cancelled
from pqfarm_orchestrator.queue.references import with_current_reference, withdraw_references_of
from pqfarm_orchestrator.queue.turns import queue_jobs
from pqfarm_orchestrator.records.listeners import listeners_of
from pqfarm_orchestrator.records.quotas import require_room
from pqfarm_orchestrator.records.sources import accept_uploads, forget_sources, load_source
from pqfarm_orchestrator.refusals import Forbidden
from pqfarm_orchestrator.storage.tables.jobs import NOT_NIGHTLY, JobRow, SubmissionRow


def publish(
    session: Session, caller: Caller, submission_id: int, terms: Publication
) -> SubmissionRow:
    submission = own_submission(session, caller, submission_id)
    if submission.owner_id != caller.user_id:
        raise Forbidden(f"Only its owner, {submission.owner.name}, can give it a licence.")
    submission.licence = terms.licence
    if terms.credit is not None:
        submission.credit = terms.credit or None
    submission.published_at = submission.published_at or func.now()
    session.flush()
    return submission


def unpublish(session: Session, caller: Caller, submission_id: int) -> SubmissionRow:
    submission = own_submission(session, caller, submission_id)
    submission.published_at = None
    withdraw_references_of(session, submission)
    return submission


def cancel(session: Session, caller: Caller, submission_id: int) -> SubmissionRow:
    submission = own_submission(session, caller, submission_id)
    for job in _lock_jobs(session, submission):
        if job.state is not JobState.DONE:
            end_cancelled(session, job)
    return submission


def delete(session: Session, caller: Caller, submission_id: int) -> None:
    """An agent that is running one of its jobs stops at its next heartbeat."""
    submission = own_submission(session, caller, submission_id)
    jobs = _lock_jobs(session, submission)
    hashes = _uploads_of(jobs)
    for listener in listeners_of(session).before_deletion:
        listener(session, submission)
    session.delete(submission)
    session.flush()
    for listener in listeners_of(session).after_deletion:
        listener(session, submission)
    for user_id in submission.people:
        forget_sources(session, user_id, hashes)


def rerun(session: Session, caller: Caller, submission_id: int) -> SubmissionRow:
    earlier = own_submission(session, caller, submission_id)
    jobs = select(JobRow).filter_by(submission_id=earlier.id).where(NOT_NIGHTLY).order_by(JobRow.id)
    return _run_again(session, caller, earlier, list(session.scalars(jobs)))


def rerun_job(session: Session, caller: Caller, job_id: int) -> SubmissionRow:
    job = visible_job(session, caller, job_id)
    return _run_again(session, caller, own_submission(session, caller, job.submission_id), [job])


def _run_again(
    session: Session, caller: Caller, earlier: SubmissionRow, jobs: list[JobRow]
) -> SubmissionRow:
    """As a new, private submission. The earlier results stay as they are."""
    specs = [with_current_reference(session, job.read_spec()) for job in jobs]
    distinct = list({spec.model_dump_json(): spec for spec in specs}.values())
    require_room(session, caller, jobs=len(distinct))
    again = SubmissionRow(owner_id=caller.user_id, licence=earlier.licence, credit=earlier.credit)
    if caller.is_admin and caller.user_id != earlier.owner_id:
        again.owner_id, again.sender_id = earlier.owner_id, caller.user_id
    elif earlier.people != [caller.user_id]:
        # Another maintainer's sources, which must now last as long as this submission does.
        hashes = _uploads_of(jobs)
        accept_uploads(session, caller, [load_source(session, one) for one in sorted(hashes)])
    session.add(again)
    session.flush()
    queue_jobs(session, again, distinct)
    return again


def _uploads_of(jobs: list[JobRow]) -> set[str]:
    hashes = [one for job in jobs for one in (job.source_hash, job.baseline_hash)]
    hashes += [job.reference_hash for job in jobs if "own_reference" in job.spec]
    return set(filter(None, hashes))


def _lock_jobs(session: Session, submission: SubmissionRow) -> list[JobRow]:
    """In order, as claims lock them."""
    jobs = select(JobRow).filter_by(submission_id=submission.id).order_by(JobRow.id)
    return list(session.scalars(jobs.with_for_update().execution_options(populate_existing=True)))
