"""What being a project's commit means for a submission's deletion and for its sources."""

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.identity.visibility import may_change
from pqfarm_orchestrator.records.commits import commit_of
from pqfarm_orchestrator.refusals import Forbidden
from pqfarm_orchestrator.storage.tables.jobs import JobRow, SubmissionRow
from pqfarm_orchestrator.storage.tables.projects import CommitSubmissionRow, StepRow


def keep_steps_as_hidden_as(session: Session, submission: SubmissionRow) -> None:
    """Steps outlive their submission, whose deletion must not show what unpublishing hid."""
    commit = commit_of(session, submission.id)
    if commit and commit.project.public and not submission.published_at:
        its_jobs = select(JobRow.id).filter_by(submission_id=submission.id)
        session.execute(update(StepRow).where(StepRow.job_id.in_(its_jobs)).values(withheld=True))


def require_committed_sources(session: Session, viewer: Caller | None, job: JobRow) -> None:
    """Sources that were read from a work tree may hold files that were never meant to leave it."""
    submission = session.get_one(SubmissionRow, job.submission_id)
    if may_change(viewer, submission):
        return
    owners_jobs = (
        select(JobRow.id)
        .join(SubmissionRow, SubmissionRow.id == JobRow.submission_id)
        .join(CommitSubmissionRow, CommitSubmissionRow.submission_id == SubmissionRow.id)
        .where(SubmissionRow.owner_id == submission.owner_id)
        .limit(1)
    )
    same, from_work_tree = JobRow.source_hash == job.source_hash, CommitSubmissionRow.from_work_tree
    # A base was always read from its commit.
    from_a_commit = (same & ~from_work_tree) | (JobRow.baseline_hash == job.source_hash)
    if session.scalar(owners_jobs.where(same, from_work_tree)) and not session.scalar(
        owners_jobs.where(from_a_commit)
    ):
        raise Forbidden(
            "These sources were read from a work tree, and may hold files that are not in the "
            "commit. Only their owner can download them, until the commit is gated again."
        )
