"""Reads a project's steps, and accepts them."""

from sqlalchemy import ColumnElement, Select, func, select, true
from sqlalchemy.orm import Session, contains_eager, joinedload

from pqfarm.gate.steps import Acceptance, Direction, Movement, Step, over_one_base
from pqfarm_orchestrator.gate.maintainers import maintains
from pqfarm_orchestrator.gate.runs import Run
from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.identity.visibility import visible_to
from pqfarm_orchestrator.refusals import Conflict, NotFound
from pqfarm_orchestrator.storage.tables.jobs import JobRow, SubmissionRow
from pqfarm_orchestrator.storage.tables.projects import CommitRow, ProjectRow, StepRow

MAX_LISTED = 1_000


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
    commit = session.get_one(CommitRow, run.commit_id)
    since = StepRow.base_commit_id == run.base_commit_id
    if not with_later_commits:
        since &= StepRow.commit_id <= commit.id
    if commit.branch == commit.project.default_branch:
        # A withdrawn acceptance sends the base back, past commits that had bases of their own.
        since |= (StepRow.base_commit_id > run.base_commit_id) & (StepRow.commit_id <= commit.id)
    found = steps_where(
        since,
        CommitRow.project_id == commit.project_id,
        CommitRow.branch == commit.branch,
        StepRow.scheme == run.scheme,
        StepRow.implementation == run.implementation,
        StepRow.target == run.target,
    )
    return list(over_one_base(map(describe_step, session.scalars(found)), run.base_sha))


def seen_by(viewer: Caller | None, project: ProjectRow) -> ColumnElement[bool]:
    """Of a step. One of a public project's submissions may have been withdrawn."""
    if maintains(viewer, project):
        return true()
    its_job = (
        select(JobRow.id)
        .join(SubmissionRow, SubmissionRow.id == JobRow.submission_id)
        .where(JobRow.id == StepRow.job_id, visible_to(viewer))
    )
    return its_job.exists() | (StepRow.job_id.is_(None) & ~StepRow.withheld)


def visible_steps(
    session: Session, viewer: Caller | None, project: ProjectRow, *conditions: ColumnElement[bool]
) -> list[Step]:
    """The newest, oldest first."""
    found = steps_where(CommitRow.project_id == project.id, seen_by(viewer, project), *conditions)
    newest = found.order_by(None).order_by(StepRow.commit_id.desc(), StepRow.id.desc())
    return [describe_step(row) for row in session.scalars(newest.limit(MAX_LISTED))][::-1]


def accept(
    session: Session, caller: Caller, project: ProjectRow, step_id: int, reason: str
) -> StepRow:
    step = _step(session, project, step_id)
    if step.direction is not Direction.REGRESSION:
        raise Conflict(f"Step {step_id} is an improvement, which needs no accepting.")
    step.accepted_by, step.accepted_at, step.reason = caller.user_id, func.now(), reason
    step.withdrawn = False
    session.flush()
    session.refresh(step)
    return step


def withdraw_acceptance(session: Session, project: ProjectRow, step_id: int) -> StepRow:
    step = _step(session, project, step_id)
    step.withdrawn |= step.accepted_at is not None
    step.acceptor, step.accepted_at, step.reason = None, None, None
    session.flush()
    return step


def describe_step(row: StepRow) -> Step:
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
        accepted=Acceptance(by=row.acceptor.name, reason=row.reason or "")
        if row.acceptor
        else None,
    )


def _step(session: Session, project: ProjectRow, step_id: int) -> StepRow:
    if step := session.scalar(steps_where(StepRow.id == step_id, CommitRow.project == project)):
        return step
    raise NotFound(f"The project {project.name} has no step {step_id}.")
