"""What a night runs: the newest published version of each implementation."""

from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.dialects.postgresql import distinct_on
from sqlalchemy.orm import Session

from pqfarm.reports.table import byline
from pqfarm_orchestrator.identity.visibility import IS_PUBLIC
from pqfarm_orchestrator.records.reproducing import bundled_hash
from pqfarm_orchestrator.storage.tables.accounts import Role
from pqfarm_orchestrator.storage.tables.jobs import NOT_NIGHTLY, JobRow, SubmissionRow
from pqfarm_orchestrator.storage.tables.projects import CommitRow, CommitSubmissionRow, ProjectRow


@dataclass(frozen=True)
class Subject:
    name: str
    bundled: bool
    job: JobRow


def published_subjects(session: Session) -> list[Subject]:
    unlicensed = SubmissionRow.licence.is_(None)
    alike = JobRow.scheme, JobRow.implementation, SubmissionRow.owner_id, ProjectRow.id, unlicensed
    written = func.coalesce(CommitRow.committed_at, SubmissionRow.created_at)
    newest = (
        select(JobRow, SubmissionRow, ProjectRow)
        .select_from(JobRow)
        .join(SubmissionRow, SubmissionRow.id == JobRow.submission_id)
        .outerjoin(CommitSubmissionRow, CommitSubmissionRow.submission_id == SubmissionRow.id)
        .outerjoin(CommitRow, CommitRow.id == CommitSubmissionRow.commit_id)
        .outerjoin(ProjectRow, ProjectRow.id == CommitRow.project_id)
        .where(IS_PUBLIC, NOT_NIGHTLY)
        .where(CommitRow.branch.is_not_distinct_from(ProjectRow.default_branch))
        .ext(distinct_on(*alike))
        .order_by(*alike, written.desc(), SubmissionRow.id.desc(), JobRow.id)
    )
    found = [_subject(*row) for row in session.execute(newest)]
    found.sort(key=lambda subject: subject.job.submission_id)
    return list({(subject.job.scheme, subject.name): subject for subject in found}.values())


def _subject(job: JobRow, submission: SubmissionRow, project: ProjectRow | None) -> Subject:
    current = bundled_hash(job.scheme, job.implementation)
    # Only bundled code is public without a licence, and an upgrade changes its hash.
    of_a_release = submission.licence is None and submission.owner.role is Role.ADMIN
    bundled = current is not None and (current == job.source_hash or of_a_release)
    author = byline(submission.owner.name, project.public_name if project else None)
    name = job.implementation if bundled else f"{job.implementation} {author}"
    return Subject(name, bundled, job)
