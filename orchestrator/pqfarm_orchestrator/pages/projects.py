"""The list of projects, a branch's history, and one commit."""

from typing import Annotated

from fastapi import Form, Response
from sqlalchemy.orm import Session

from pqfarm.gate.projects import Branch, ProjectSettings, Reason
from pqfarm.model.base import Model, Slug
from pqfarm.model.errors import BadInput
from pqfarm.wire.submissions import RowId
from pqfarm_orchestrator.gate import acceptances, projects
from pqfarm_orchestrator.gate.history import History, next_page
from pqfarm_orchestrator.gate.trends import branch_trends, passes_of
from pqfarm_orchestrator.pages.forms import CORRECTABLE, Typed, page_router
from pqfarm_orchestrator.pages.rendering import Page, see_other
from pqfarm_orchestrator.refusals import NotFound
from pqfarm_orchestrator.web.callers import Submitter
from pqfarm_orchestrator.web.context import Before, PathId, Transaction

router = page_router("/projects")
_Ticks = Annotated[list[RowId], Form(default_factory=list)]


class _NewProject(Model):
    name: Slug
    default_branch: Branch


@router.get("")
def projects_page(page: Page, session: Transaction) -> Response:
    return _list(page, session, None, name="", default_branch="main")


@router.post("")
def create_project(
    page: Page,
    caller: Submitter,
    session: Transaction,
    name: Typed = "",
    default_branch: Typed = "",
) -> Response:
    try:
        new = _NewProject(name=name.strip().lower(), default_branch=default_branch)
        settings = ProjectSettings(default_branch=new.default_branch)
        projects.create_project(session, caller, new.name, settings)
    except CORRECTABLE as error:
        return _list(page, session, error, name=name, default_branch=default_branch)
    return see_other(f"/projects/{new.name}")


@router.get("/{project}")
def history_page(
    page: Page,
    project: Slug,
    session: Transaction,
    branch: Branch | None = None,
    series: str = "",
    before: Before = None,
) -> Response:
    history = History.of(session, page.viewer, project)
    branches = history.branches()
    branch = branch or next(iter(branches), history.project.default_branch)
    entries = history.page(branch, before)
    titles = sorted({job.run.title for entry in entries for job in entry.jobs})
    series = series if series in titles else next(iter(titles), "")
    line = passes_of(history.from_fork_point(entries), series)
    return page.render(
        "projects/history.html",
        history=history,
        branches=list(dict.fromkeys([*branches, branch])),
        branch=branch,
        titles=titles,
        series=series,
        entries=entries,
        unfinished=history.unfinished_jobs(entries),
        trends=list(branch_trends(line)),
        platform=line[-1].result.platform if line else None,
        before=before,
        older=next_page(entries),
    )


@router.get("/{project}/commits/{commit_id}")
def commit_page(page: Page, project: Slug, commit_id: PathId, session: Transaction) -> Response:
    return _commit(page, session, project, commit_id)


@router.post("/{project}/commits/{commit_id}/accept")
def accept(
    page: Page,
    caller: Submitter,
    project: Slug,
    commit_id: PathId,
    session: Transaction,
    step: _Ticks,
    job: _Ticks,
    reason: Typed = "",
) -> Response:
    """Only what was ticked, since more regressions may have come in after the page was opened."""
    projects.own_project(session, caller, project)
    try:
        with session.begin_nested():
            if not (step or job):
                raise BadInput("Tick at least one regression to accept.")
            why = Reason(reason=" ".join(reason.split())).reason
            for step_id in step:
                acceptances.accept_step(session, caller, project, step_id, why)
            for job_id in job:
                acceptances.accept_findings(session, caller, project, job_id, why)
    except CORRECTABLE as error:
        typed = {"reason": reason, "step": step, "job": job}
        return _commit(page, session, project, commit_id, error, typed)
    return see_other(f"/projects/{project}/commits/{commit_id}")


@router.post("/{project}/steps/{step_id}/withdraw")
def withdraw(caller: Submitter, project: Slug, step_id: PathId, session: Transaction) -> Response:
    return see_other(acceptances.withdraw_step(session, caller, project, step_id).commit.page)


@router.post("/{project}/jobs/{job_id}/withdraw")
def withdraw_findings(
    caller: Submitter, project: Slug, job_id: PathId, session: Transaction
) -> Response:
    return see_other(acceptances.withdraw_findings(session, caller, project, job_id).commit.page)


def _commit(
    page: Page,
    session: Session,
    project: str,
    commit_id: int,
    error: Exception | None = None,
    typed: object = None,
) -> Response:
    history = History.of(session, page.viewer, project)
    if not (entry := history.commit(commit_id)):
        raise NotFound(f"The project {project} has no such commit.")
    shown = {"history": history, "entry": entry, "unfinished": history.unfinished_jobs([entry])}
    return page.form("projects/commit.html", error, typed=typed, **shown)


def _list(page: Page, session: Session, error: Exception | None, **typed: str) -> Response:
    listed = projects.visible_projects(session, page.viewer)
    return page.form("projects/list.html", error, projects=listed, **typed)
