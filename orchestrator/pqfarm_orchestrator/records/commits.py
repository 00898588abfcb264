"""The commit of a project that a submission measures."""

from sqlalchemy.orm import Session

from pqfarm_orchestrator.storage.tables.projects import CommitRow, CommitSubmissionRow


def commit_of(session: Session, submission_id: int) -> CommitRow | None:
    link = session.get(CommitSubmissionRow, submission_id)
    return session.get_one(CommitRow, link.commit_id) if link else None
