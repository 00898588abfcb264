"""The list of projects, a branch's history, one commit, and a project's settings."""

import json

from fastapi import Response
from sqlalchemy.orm import Session

from pqfarm.gate import wording
from pqfarm.gate.projects import Branch, ProjectSettings, Reason
from pqfarm.model.base import Slug
from pqfarm.model.errors import BadInput
from pqfarm_orchestrator.gate import findings, history, service, steps
from pqfarm_orchestrator.gate.maintainers import maintains
from pqfarm_orchestrator.gate.trends import branch_trends, passes_of
from pqfarm_orchestrator.pages.forms import CORRECTABLE, Typed, only_edited, page_router
from pqfarm_orchestrator.pages.rendering import Page, see_other
from pqfarm_orchestrator.refusals import NotFound
from pqfarm_orchestrator.storage.tables.projects import ProjectRow
from pqfarm_orchestrator.web.callers import Submitter
from pqfarm_orchestrator.web.context import Before, PathId, Transaction
from pqfarm_orchestrator.web.errors import explain
from pqfarm_orchestrator.webhooks.outbox import last_delivery

router = page_router("/projects")


@router.get("")
def projects_page(page: Page, session: Transaction) -> Response:
    projects = service.visible_projects(session, page.viewer)
    return page.render("projects/list.html", projects=projects)


@router.get("/{project}")
def history_page(
    page: Page,
    project: Slug,
    session: Transaction,
    branch: Branch | None = None,
    series: str = "",
    before: Before = None,
) -> Response:
    row = service.visible_project(session, page.viewer, project)
    branches = [name for name, _ in history.branches(session, page.viewer, row)]
    branch = branch or next(iter(branches), row.default_branch)
    entries = history.history(session, page.viewer, row, branch, before)
    charted = entries[::-1]
    if 0 < len(entries) < history.PAGE_SIZE and branch != row.default_branch:
        fork = history.fork_point(session, page.viewer, row, entries[-1])
        charted = [fork, *charted] if fork else charted
    titles = sorted({job.run.title for entry in entries for job in entry.jobs})
    series = series if series in titles else next(iter(titles), "")
    line = passes_of(charted, series)
    return page.render(
        "projects/history.html",
        project=row,
        maintains=maintains(page.viewer, row),
        branches=list(dict.fromkeys([*branches, branch])),
        branch=branch,
        titles=titles,
        series=series,
        entries=entries,
        trends=list(branch_trends(line)),
        platform=line[-1].result.platform if line else None,
        before=before,
        older=entries[-1].commit.id if len(entries) == history.PAGE_SIZE else None,
        wording=wording,
    )


@router.get("/{project}/commits/{commit_id}")
def commit_page(page: Page, project: Slug, commit_id: PathId, session: Transaction) -> Response:
    row = service.visible_project(session, page.viewer, project)
    if not (entry := history.entry_of(session, page.viewer, row, commit_id)):
        raise NotFound(f"The project {project} has no such commit.")
    return page.render(
        "projects/commit.html",
        project=row,
        maintains=maintains(page.viewer, row),
        entry=entry,
        wording=wording,
    )


@router.post("/{project}/steps/{step_id}/accept")
def accept(
    caller: Submitter, project: Slug, step_id: PathId, session: Transaction, reason: Typed = ""
) -> Response:
    row = service.own_project(session, caller, project)
    return _back_to(row, steps.accept(session, caller, row, step_id, _checked(reason)).commit_id)


@router.post("/{project}/steps/{step_id}/withdraw")
def withdraw(caller: Submitter, project: Slug, step_id: PathId, session: Transaction) -> Response:
    row = service.own_project(session, caller, project)
    return _back_to(row, steps.withdraw_acceptance(session, row, step_id).commit_id)


@router.post("/{project}/jobs/{job_id}/accept")
def accept_findings(
    caller: Submitter, project: Slug, job_id: PathId, session: Transaction, reason: Typed = ""
) -> Response:
    row = service.own_project(session, caller, project)
    run = findings.accept_findings(session, caller, row, job_id, _checked(reason))
    return _back_to(row, run.commit_id)


@router.post("/{project}/jobs/{job_id}/withdraw")
def withdraw_findings(
    caller: Submitter, project: Slug, job_id: PathId, session: Transaction
) -> Response:
    row = service.own_project(session, caller, project)
    return _back_to(row, findings.withdraw_findings(session, row, job_id).commit_id)


@router.get("/{project}/settings")
def settings_page(page: Page, caller: Submitter, project: Slug, session: Transaction) -> Response:
    return _settings_form(page, session, service.own_project(session, caller, project))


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
    row = service.own_project(session, caller, project)
    try:
        wanted = ProjectSettings(
            public=bool(public),
            licence=None if licence == row.licence else licence,
            default_branch=default_branch.strip() or None,
            webhook=webhook,
        )
        service.configure(session, caller, project, only_edited(wanted, as_opened))
    except CORRECTABLE as error:
        status, problem = explain(error)
        typed = {"public": public, "licence": licence, "default_branch": default_branch}
        typed["webhook_url"] = webhook
        again = {"problem": problem, "shown": typed, "as_opened": as_opened}
        return _settings_form(page, session, row, status, **again)
    return see_other(f"/projects/{project}")


@router.post("/{project}/delete")
def delete(
    page: Page, caller: Submitter, project: Slug, session: Transaction, name: Typed = ""
) -> Response:
    row = service.own_project(session, caller, project)
    if name.strip().lower() != project:
        problem = f"To delete the project, type its name: {project}."
        return _settings_form(page, session, row, 422, problem=problem)
    service.delete_project(session, caller, project)
    return see_other("/projects")


def _checked(reason: str) -> str:
    try:
        return Reason(reason=" ".join(reason.split())).reason
    except CORRECTABLE as error:
        raise BadInput(explain(error)[1]) from None


def _back_to(project: ProjectRow, commit_id: int) -> Response:
    return see_other(f"/projects/{project.name}/commits/{commit_id}")


def _settings_form(
    page: Page, session: Session, project: ProjectRow, status: int = 200, **context: object
) -> Response:
    shared: dict[str, object] = {
        "shown": project,
        "delivery": last_delivery(session, project.sender),
    }
    shared["as_opened"] = json.dumps(
        {
            "public": project.public,
            "licence": project.licence or "",
            "default_branch": project.default_branch,
            "webhook": project.webhook_url or "",
        }
    )
    return page.render("projects/settings.html", status, project=project, **shared | context)
