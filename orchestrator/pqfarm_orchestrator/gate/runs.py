"""The jobs of a project's commits."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session, aliased

from pqfarm.gate.commits import Series
from pqfarm.model.results import Verdict
from pqfarm.wire.submissions import JobState
from pqfarm_orchestrator.storage.tables.jobs import NOT_NIGHTLY, JobRow, SubmissionRow
from pqfarm_orchestrator.storage.tables.projects import CommitRow, CommitSubmissionRow
from pqfarm_orchestrator.storage.tables.results import ResultRow


@dataclass(frozen=True)
class Run:
    """One job of a commit: one implementation on one target."""

    commit: CommitRow
    base_commit_id: int | None
    base_sha: str | None
    thresholds: dict[str, Any] | None
    job_id: int
    submission_id: int
    scheme: str
    implementation: str
    target: str
    source_hash: str
    baseline_hash: str | None
    verdict: Verdict | None
    """Of its checks alone. None until it has ended."""
    state: JobState

    @property
    def series(self) -> Series:
        return Series(scheme=self.scheme, implementation=self.implementation, target=self.target)

    @property
    def title(self) -> str:
        return f"{self.scheme}/{self.implementation} on {self.target}"

    @property
    def is_gated(self) -> bool:
        """If not, it was queued as another commit's base."""
        return self.thresholds is not None


def runs_where(session: Session, *conditions: ColumnElement[bool]) -> list[Run]:
    """Oldest first. The conditions may name the commit, the submission, the job and its result."""
    link, base = CommitSubmissionRow, aliased(CommitRow)
    found = (
        select(CommitRow, link.base_commit_id, base.sha, link.thresholds)
        .add_columns(JobRow.id, JobRow.submission_id, JobRow.scheme, JobRow.implementation)
        .add_columns(JobRow.target, JobRow.source_hash, JobRow.baseline_hash, ResultRow.verdict)
        .add_columns(JobRow.state)
        .select_from(link)
        .join(CommitRow, CommitRow.id == link.commit_id)
        .outerjoin(base, base.id == link.base_commit_id)
        .join(SubmissionRow, SubmissionRow.id == link.submission_id)
        .join(JobRow, JobRow.submission_id == SubmissionRow.id)
        .outerjoin(ResultRow, ResultRow.job_id == JobRow.id)
        .where(NOT_NIGHTLY, *conditions)
        .order_by(JobRow.id)
    )
    return [Run(*row) for row in session.execute(found)]


def deciding_runs(session: Session, *conditions: ColumnElement[bool]) -> list[Run]:
    """The newest of each commit, implementation and target.

    One that only served as a base, or that the farm failed to run, gives way to any other.
    """
    runs = runs_where(session, *conditions)
    runs.sort(key=lambda run: (run.is_gated, run.verdict is not Verdict.ERROR))
    return list({(run.commit.id, run.title): run for run in runs}.values())
