from typing import Annotated

from fastapi import APIRouter, Query

from pqfarm.gate.commits import Bases, BasesRequest, GatedCommits, GatedJob
from pqfarm.gate.judging import GateReport
from pqfarm.gate.projects import Branch, CommitId, GateRequest, Project, ProjectSettings, Reason
from pqfarm.gate.steps import Step, Steps
from pqfarm.model.base import Slug
from pqfarm.wire.submissions import Submission
from pqfarm_orchestrator.gate import acceptances, projects
from pqfarm_orchestrator.gate.bases import choose_bases
from pqfarm_orchestrator.gate.history import History
from pqfarm_orchestrator.gate.outcomes import gate_report, judge_runs
from pqfarm_orchestrator.gate.projects import (
    describe_project,
    visible_project,
)
from pqfarm_orchestrator.gate.steps import describe_step
from pqfarm_orchestrator.gate.submitting import submit_gate
from pqfarm_orchestrator.identity.visibility import visible_submission
from pqfarm_orchestrator.queue.submissions import describe_submission
from pqfarm_orchestrator.storage.tables.projects import CommitRow, StepRow
from pqfarm_orchestrator.web.bodies import ApiRoute
from pqfarm_orchestrator.web.callers import Gating, Submitter, Viewer
from pqfarm_orchestrator.web.context import Before, PathId, QueueTransaction, Transaction

router = APIRouter(tags=["Projects"], route_class=ApiRoute)
_OnBranch = Annotated[Branch | None, Query(description="A branch's name.", examples=["main"])]
_ACCEPTANCE = "/projects/{project}/steps/{step_id}/acceptance"
_ACCEPTANCE_OF_FINDINGS = "/projects/{project}/jobs/{job_id}/acceptance"


@router.post("/gates", status_code=201)
def gate(caller: Gating, request: GateRequest, session: QueueTransaction) -> Submission:
    """Queues jobs that compare a commit (the head) with an earlier one (the base)."""
    return describe_submission(session, submit_gate(session, caller, request))


@router.get("/gates/{submission_id}")
def read_gate(viewer: Viewer, submission_id: PathId, session: Transaction) -> GateReport:
    """What `pqfarm gate --json` prints for a project's submission, with today's acceptances."""
    return gate_report(session, visible_submission(session, viewer, submission_id).id)


@router.get("/projects/{project}")
def read_project(viewer: Viewer, project: Slug, session: Transaction) -> Project:
    """Its settings, less the webhook's address."""
    return describe_project(session, visible_project(session, viewer, project))


@router.put("/projects/{project}")
def configure_project(
    caller: Submitter, project: Slug, settings: ProjectSettings, session: Transaction
) -> Project:
    """Makes it or changes it. All its submissions become public or private with it."""
    return describe_project(session, projects.configure(session, caller, project, settings))


@router.delete("/projects/{project}", status_code=204)
def delete_project(caller: Submitter, project: Slug, session: Transaction) -> None:
    """Erases it with its history and all its submissions."""
    projects.delete_project(session, caller, project)


@router.post("/projects/{project}/bases")
def find_bases(caller: Gating, project: Slug, request: BasesRequest, session: Transaction) -> Bases:
    """The commits to compare a new one with. It changes nothing."""
    return choose_bases(session, projects.own_project(session, caller, project), request)


@router.get("/projects/{project}/commits")
def list_commits(
    viewer: Viewer,
    project: Slug,
    session: Transaction,
    branch: _OnBranch = None,
    before: Before = None,
) -> GatedCommits:
    """Lists commits with the gate's outcomes, 50 to a page. By default, of the default branch."""
    entries = History.of(session, viewer, project).page(branch, before)
    return GatedCommits(commits=tuple(entry.describe() for entry in entries))


@router.get("/projects/{project}/steps")
def list_steps(
    viewer: Viewer,
    project: Slug,
    session: Transaction,
    branch: _OnBranch = None,
    base: Annotated[
        CommitId | None, Query(description="Only those measured against this commit.")
    ] = None,
) -> Steps:
    """Lists the last 1,000 regressions and improvements, oldest first."""
    conditions = [CommitRow.branch == branch] if branch else []
    conditions += [StepRow.base_commit.has(sha=base)] if base else []
    return Steps(steps=tuple(History.of(session, viewer, project).steps(*conditions)))


@router.put(_ACCEPTANCE)
def accept_step(
    caller: Submitter, project: Slug, step_id: PathId, why: Reason, session: Transaction
) -> Step:
    """The gate then lets this regression pass, and still fails a further one."""
    return describe_step(acceptances.accept_step(session, caller, project, step_id, why.reason))


@router.delete(_ACCEPTANCE)
def withdraw_acceptance(
    caller: Submitter, project: Slug, step_id: PathId, session: Transaction
) -> Step:
    """The regression fails the gate again."""
    return describe_step(acceptances.withdraw_step(session, caller, project, step_id))


@router.put(_ACCEPTANCE_OF_FINDINGS)
def accept_findings(
    caller: Submitter, project: Slug, job_id: PathId, why: Reason, session: Transaction
) -> GatedJob:
    """Accepts the job's new leaks, or that it no longer fits its target."""
    run = acceptances.accept_findings(session, caller, project, job_id, why.reason)
    return judge_runs(session, [run])[0].describe()


@router.delete(_ACCEPTANCE_OF_FINDINGS)
def withdraw_findings(
    caller: Submitter, project: Slug, job_id: PathId, session: Transaction
) -> GatedJob:
    """They fail the gate again."""
    run = acceptances.withdraw_findings(session, caller, project, job_id)
    return judge_runs(session, [run])[0].describe()
