"""A project's steps, as they are stored."""

from sqlalchemy import ColumnElement, Select, select, update
from sqlalchemy.orm import Session, contains_eager, joinedload

from pqfarm.gate.steps import Acceptance, Movement, Step, over_one_base
from pqfarm_orchestrator.gate.runs import Run
from pqfarm_orchestrator.records.commits import commit_of
from pqfarm_orchestrator.storage.tables.jobs import JobRow, SubmissionRow
from pqfarm_orchestrator.storage.tables.projects import CommitRow, StepRow


def steps_where(*conditions: ColumnElement[bool]) -> Select[StepRow]:
    """In the order of their commits. The conditions may name a step's commit."""
    return (
        select(StepRow)
        .join(StepRow.commit)
        .where(*conditions)
        .order_by(StepRow.commit_id, StepRow.id)
        .options(
            contains_eager(StepRow.commit),
            joinedload(StepRow.base_commit),
            joinedload(StepRow.acceptor),
        )
    )


def steps_since_base(session: Session, run: Run, with_later_commits: bool = True) -> list[Step]:
    """Those of its series on its branch, oldest first, each as a level over its base."""
    if not (run.base_commit_id and run.base_sha):
        return []
    commit = run.commit
    since = StepRow.base_commit_id == run.base_commit_id
    if not with_later_commits:
        since &= StepRow.commit_id <= commit.id
    if commit.branch == commit.project.default_branch:
        # A withdrawn acceptance sends the base back, past commits that had bases of their own.
        since |= (StepRow.base_commit_id > run.base_commit_id) & (StepRow.commit_id <= commit.id)
    on_branch = CommitRow.project_id == commit.project_id, CommitRow.branch == commit.branch
    of_series = (getattr(StepRow, name) == value for name, value in run.series)
    found = steps_where(since, *on_branch, *of_series)
    return list(over_one_base(map(describe_step, session.scalars(found)), run.base_sha))


def describe_step(row: StepRow) -> Step:
    by = row.acceptor
    return Step(
        **{name: getattr(row, name) for name in Movement.model_fields},
        id=row.id,
        project=row.commit.project.name,
        branch=row.commit.branch,
        commit=row.commit.sha,
        subject=row.commit.subject,
        base_commit=row.base_commit.sha,
        job_id=row.job_id,
        source_hash=row.source_hash,
        accepted=Acceptance(by=by.name, reason=row.reason or "") if by else None,
    )


def withhold_private_steps(session: Session, submission: SubmissionRow) -> None:
    """Steps outlive their submission, whose deletion must not show what unpublishing hid."""
    commit = commit_of(session, submission.id)
    if commit and commit.project.public and not submission.published_at:
        its_jobs = select(JobRow.id).filter_by(submission_id=submission.id)
        session.execute(update(StepRow).where(StepRow.job_id.in_(its_jobs)).values(withheld=True))
