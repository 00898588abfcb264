"""A maintainer accepts a regression, or withdraws the acceptance.

One that has a figure is a step. A new leak, or no longer fitting, has none and is a finding.
"""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from pqfarm.gate.judging import findings_to_accept
from pqfarm.gate.steps import Direction
from pqfarm_orchestrator.gate.projects import own_project
from pqfarm_orchestrator.gate.runs import Run, runs_where
from pqfarm_orchestrator.gate.steps import steps_where
from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.records.results import load_results
from pqfarm_orchestrator.refusals import Conflict, NotFound
from pqfarm_orchestrator.storage.tables.jobs import JobRow
from pqfarm_orchestrator.storage.tables.projects import (
    AcceptedFindingsRow,
    CommitRow,
    ProjectRow,
    StepRow,
)


def accept_step(session: Session, caller: Caller, name: str, step_id: int, reason: str) -> StepRow:
    step = _step(session, own_project(session, caller, name), step_id)
    if step.direction is not Direction.REGRESSION:
        raise Conflict(f"Step {step_id} is an improvement, which needs no accepting.")
    step.accepted_by, step.accepted_at, step.reason = caller.user_id, func.now(), reason
    step.withdrawn = False
    session.flush()
    session.refresh(step)
    return step


def withdraw_step(session: Session, caller: Caller, name: str, step_id: int) -> StepRow:
    step = _step(session, own_project(session, caller, name), step_id)
    step.withdrawn |= step.accepted_at is not None
    step.acceptor, step.accepted_at, step.reason = None, None, None
    session.flush()
    return step


def accept_findings(session: Session, caller: Caller, name: str, job_id: int, reason: str) -> Run:
    run, findings = _run_and_findings(session, own_project(session, caller, name), job_id)
    if not (findings and run.baseline_hash):
        raise Conflict(f"Job {job_id} has no new leak, and fits wherever its base does.")
    if new := findings - {one for row in accepted_findings(session, run) for one in row.findings}:
        row = AcceptedFindingsRow(
            **dict(run.series),
            commit_id=run.commit.id,
            source_hash=run.source_hash,
            baseline_hash=run.baseline_hash,
            findings=sorted(new),
            accepted_by=caller.user_id,
            accepted_at=func.now(),
            reason=reason,
        )
        session.add(row)
        session.flush()
    return run


def withdraw_findings(session: Session, caller: Caller, name: str, job_id: int) -> Run:
    run, findings = _run_and_findings(session, own_project(session, caller, name), job_id)
    for row in accepted_findings(session, run):
        if not findings.isdisjoint(row.findings):
            row.acceptor, row.accepted_at, row.reason = None, None, None
    session.flush()
    return run


def accepted_findings(session: Session, run: Run) -> list[AcceptedFindingsRow]:
    """Those over the same base's sources: on its branch, or of the same sources after a merge."""
    commit, row = run.commit, AcceptedFindingsRow
    found = (
        select(row)
        .filter_by(**dict(run.series), baseline_hash=run.baseline_hash)
        .join(CommitRow, CommitRow.id == row.commit_id)
        .where(CommitRow.project_id == commit.project_id, row.accepted_at.is_not(None))
        .where((CommitRow.branch == commit.branch) | (row.source_hash == run.source_hash))
        .order_by(row.id)
    )
    return list(session.scalars(found))


def _step(session: Session, project: ProjectRow, step_id: int) -> StepRow:
    if step := session.scalar(steps_where(StepRow.id == step_id, CommitRow.project == project)):
        return step
    raise NotFound(f"The project {project.name} has no step {step_id}.")


def _run_and_findings(session: Session, project: ProjectRow, job_id: int) -> tuple[Run, set[str]]:
    for run in runs_where(session, CommitRow.project_id == project.id, JobRow.id == job_id):
        result = load_results(session, [job_id]).get(job_id)
        return run, findings_to_accept(result) if result else set()
    raise NotFound(f"The project {project.name} has no job {job_id}.")
