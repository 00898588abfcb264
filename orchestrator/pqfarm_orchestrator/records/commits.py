"""Submissions that measure a commit of a project."""

from sqlalchemy import ColumnElement, Select, select
from sqlalchemy.orm import Session

from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.identity.visibility import may_change
from pqfarm_orchestrator.refusals import Forbidden
from pqfarm_orchestrator.storage.tables.jobs import JobRow, SubmissionRow
from pqfarm_orchestrator.storage.tables.projects import CommitRow, CommitSubmissionRow


def commit_of(session: Session, submission_id: int) -> CommitRow | None:
    link = session.get(CommitSubmissionRow, submission_id)
    return session.get_one(CommitRow, link.commit_id) if link else None


def commit_jobs(*conditions: ColumnElement[bool]) -> Select[JobRow]:
    """The jobs of projects' commits. The conditions may name the commit too."""
    return (
        select(JobRow)
        .join(CommitSubmissionRow, CommitSubmissionRow.submission_id == JobRow.submission_id)
        .join(CommitRow, CommitRow.id == CommitSubmissionRow.commit_id)
        .where(*conditions)
    )


def require_committed_sources(session: Session, viewer: Caller | None, job: JobRow) -> None:
    """Sources that were read from a work tree may hold files that were never meant to leave it."""
    if may_change(session, viewer, job.submission):
        return
    owners = select(SubmissionRow.id).filter_by(owner_id=job.submission.owner_id)
    theirs = commit_jobs(JobRow.submission_id.in_(owners)).limit(1)
    same, from_work_tree = JobRow.source_hash == job.source_hash, CommitSubmissionRow.from_work_tree
    # A base was always read from its commit.
    from_a_commit = (same & ~from_work_tree) | (JobRow.baseline_hash == job.source_hash)
    in_doubt = session.scalar(theirs.where(same, from_work_tree))
    if in_doubt and not session.scalar(theirs.where(from_a_commit)):
        raise Forbidden(
            "These sources were read from a work tree, and may hold files that are not in the "
            "commit. Only their owner can download them, until the commit is gated again."
        )
