"""Which of a project's submissions may speak for it on the leaderboard."""

from sqlalchemy import select, tuple_
from sqlalchemy.orm import Session

from pqfarm_orchestrator.storage.tables.jobs import JobRow
from pqfarm_orchestrator.storage.tables.projects import CommitRow, CommitSubmissionRow


def project_id_of(session: Session, submission_id: int) -> int | None:
    link = session.get(CommitSubmissionRow, submission_id)
    return session.get_one(CommitRow, link.commit_id).project_id if link else None


def stays_off_the_leaderboard(session: Session, job: JobRow) -> bool:
    """A pull request, a fork point or an old commit must not displace the project's own code."""
    link = session.get(CommitSubmissionRow, job.submission_id)
    if link is None:
        return False
    commit = session.get_one(CommitRow, link.commit_id)
    if commit.branch != commit.project.default_branch:
        return True
    # A rebase gives many commits one time. Then a base is older, and a head is newer.
    place = (commit.committed_at, commit.id if link.thresholds else 0)
    of_a_newer_commit = (
        select(JobRow.id)
        .join(CommitSubmissionRow, CommitSubmissionRow.submission_id == JobRow.submission_id)
        .join(CommitRow, CommitRow.id == CommitSubmissionRow.commit_id)
        .where(CommitRow.project_id == commit.project_id, CommitRow.branch == commit.branch)
        .where(CommitRow.id != commit.id, tuple_(CommitRow.committed_at, CommitRow.id) > place)
        .where(JobRow.scheme == job.scheme, JobRow.implementation == job.implementation)
        .where(JobRow.target == job.target)
    )
    if job.nightly:
        # It may be the last commit with a rank, and a later submission comes before it anyway.
        of_a_newer_commit = of_a_newer_commit.where(JobRow.submission_id < job.submission_id)
    return session.scalar(of_a_newer_commit.limit(1)) is not None
