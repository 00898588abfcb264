"""The list of projects, a branch's history, one commit, and a project's settings."""

import json

from fastapi import Response
from sqlalchemy.orm import Session

from pqfarm.gate.projects import Branch, ProjectSettings, Reason
from pqfarm.model.base import Slug
from pqfarm.model.errors import BadInput
from pqfarm_orchestrator.gate import acceptances, projects
from pqfarm_orchestrator.gate.history import History, next_page
from pqfarm_orchestrator.gate.trends import branch_trends, passes_of
from pqfarm_orchestrator.pages.forms import CORRECTABLE, Typed, only_edited, page_router
from pqfarm_orchestrator.pages.problems import explain_to_a_person
from pqfarm_orchestrator.pages.rendering import Page, see_other
from pqfarm_orchestrator.refusals import NotFound
from pqfarm_orchestrator.storage.tables.projects import ProjectRow
from pqfarm_orchestrator.web.callers import Submitter
from pqfarm_orchestrator.web.context import Before, PathId, Transaction
from pqfarm_orchestrator.webhooks.outbox import last_delivery

router = page_router("/projects")


@router.get("")
def projects_page(page: Page, session: Transaction) -> Response:
    listed = projects.visible_projects(session, page.viewer)
    return page.render("projects/list.html", projects=listed)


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
        trends=list(branch_trends(line)),
        platform=line[-1].result.platform if line else None,
        before=before,
        older=next_page(entries),
    )


@router.get("/{project}/commits/{commit_id}")
def commit_page(page: Page, project: Slug, commit_id: PathId, session: Transaction) -> Response:
    history = History.of(session, page.viewer, project)
    if not (entry := history.commit(commit_id)):
        raise NotFound(f"The project {project} has no such commit.")
    return page.render("projects/commit.html", history=history, entry=entry)


@router.post("/{project}/steps/{step_id}/accept")
def accept_step(
    caller: Submitter, project: Slug, step_id: PathId, session: Transaction, reason: Typed = ""
) -> Response:
    step = acceptances.accept_step(session, caller, project, step_id, _checked(reason))
    return see_other(step.commit.page)


@router.post("/{project}/steps/{step_id}/withdraw")
def withdraw(caller: Submitter, project: Slug, step_id: PathId, session: Transaction) -> Response:
    return see_other(acceptances.withdraw_step(session, caller, project, step_id).commit.page)


@router.post("/{project}/jobs/{job_id}/accept")
def accept_findings(
    caller: Submitter, project: Slug, job_id: PathId, session: Transaction, reason: Typed = ""
) -> Response:
    run = acceptances.accept_findings(session, caller, project, job_id, _checked(reason))
    return see_other(run.commit.page)


@router.post("/{project}/jobs/{job_id}/withdraw")
def withdraw_findings(
    caller: Submitter, project: Slug, job_id: PathId, session: Transaction
) -> Response:
    return see_other(acceptances.withdraw_findings(session, caller, project, job_id).commit.page)


@router.get("/{project}/settings")
def settings_page(page: Page, caller: Submitter, project: Slug, session: Transaction) -> Response:
    return _settings_form(page, session, projects.own_project(session, caller, project))


@router.post("/{project}/settings")
def save_settings(
    page: Page,
    caller: Submitter,
    project: Slug,
    session: Transaction,
    public: Typed = "",
    licence: Typed = "",
    default_branch: Typed = "",
    webhook: Typed = "",
    as_opened: Typed = "{}",
) -> Response:
    row = projects.own_project(session, caller, project)
    try:
        wanted = ProjectSettings(
            public=bool(public),
            licence=None if licence == row.licence else licence,
            default_branch=default_branch.strip() or None,
            webhook=webhook,
        )
        projects.configure(session, caller, project, only_edited(wanted, as_opened))
    except CORRECTABLE as error:
        typed = {"public": public, "licence": licence, "default_branch": default_branch}
        shown = typed | {"webhook": webhook}
        return _settings_form(page, session, row, error, shown=shown, as_opened=as_opened)
    return see_other(f"/projects/{project}")


@router.post("/{project}/delete")
def delete(
    page: Page, caller: Submitter, project: Slug, session: Transaction, name: Typed = ""
) -> Response:
    row = projects.own_project(session, caller, project)
    if name.strip().lower() != project:
        error = BadInput(f"To delete the project, type its name: {project}.")
        return _settings_form(page, session, row, error)
    projects.delete_project(session, caller, project)
    return see_other("/projects")


def _checked(reason: str) -> str:
    try:
        return Reason(reason=" ".join(reason.split())).reason
    except CORRECTABLE as error:
        raise BadInput(explain_to_a_person(error)[1]) from None


def _settings_form(
    page: Page, session: Session, row: ProjectRow, error: Exception | None = None, **typed: object
) -> Response:
    stored = {"public": row.public, "licence": row.licence or ""}
    stored |= {"default_branch": row.default_branch, "webhook": row.webhook_url or ""}
    fields = {"shown": stored, "as_opened": json.dumps(stored)} | typed
    delivery = last_delivery(session, row.sender)
    return page.form("projects/settings.html", error, project=row, delivery=delivery, **fields)
