"""Accepts the regressions that have no figure, and so no step: a new leak, or no longer fitting."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from pqfarm.gate.judging import findings_to_accept
from pqfarm_orchestrator.gate.runs import Run, runs_where
from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.records.results import load_results
from pqfarm_orchestrator.refusals import Conflict, NotFound
from pqfarm_orchestrator.storage.tables.jobs import JobRow
from pqfarm_orchestrator.storage.tables.projects import AcceptedFindingsRow, CommitRow, ProjectRow


def accepted_findings(session: Session, run: Run) -> list[AcceptedFindingsRow]:
    """Those over the same base's sources: on its branch, or of the same sources after a merge."""
    commit, row = session.get_one(CommitRow, run.commit_id), AcceptedFindingsRow
    found = (
        select(row)
        .filter_by(scheme=run.scheme, implementation=run.implementation, target=run.target)
        .filter_by(baseline_hash=run.baseline_hash)
        .join(CommitRow, CommitRow.id == row.commit_id)
        .where(CommitRow.project_id == commit.project_id, row.accepted_at.is_not(None))
        .where((CommitRow.branch == commit.branch) | (row.source_hash == run.source_hash))
        .order_by(row.id)
    )
    return list(session.scalars(found))


def accept_findings(
    session: Session, caller: Caller, project: ProjectRow, job_id: int, reason: str
) -> Run:
    run, findings = _run_and_findings(session, project, job_id)
    if not (findings and run.baseline_hash):
        raise Conflict(f"Job {job_id} has no new leak, and fits wherever its base does.")
    known = {name for row in accepted_findings(session, run) for name in row.findings}
    if findings - known:
        row = AcceptedFindingsRow(
            commit_id=run.commit_id,
            scheme=run.scheme,
            implementation=run.implementation,
            target=run.target,
            source_hash=run.source_hash,
            baseline_hash=run.baseline_hash,
            findings=sorted(findings - known),
            accepted_by=caller.user_id,
            accepted_at=func.now(),
            reason=reason,
        )
        session.add(row)
        session.flush()
    return run


def withdraw_findings(session: Session, project: ProjectRow, job_id: int) -> Run:
    run, findings = _run_and_findings(session, project, job_id)
    for row in accepted_findings(session, run):
        if not findings.isdisjoint(row.findings):
            row.acceptor, row.accepted_at, row.reason = None, None, None
    session.flush()
    return run


def _run_and_findings(session: Session, project: ProjectRow, job_id: int) -> tuple[Run, set[str]]:
    for run in runs_where(session, CommitRow.project_id == project.id, JobRow.id == job_id):
        result = load_results(session, [job_id]).get(job_id)
        return run, findings_to_accept(result) if result else set()
    raise NotFound(f"The project {project.name} has no job {job_id}.")
