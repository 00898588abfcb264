"""A project's settings, its maintainers, and tokens for its CI."""

import json

from fastapi import Response
from sqlalchemy.orm import Session

from pqfarm.gate.projects import ProjectSettings
from pqfarm.model.base import Slug
from pqfarm.model.errors import BadInput
from pqfarm_orchestrator.gate import maintainers, projects
from pqfarm_orchestrator.gate.history import History
from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.identity.visibility import maintains
from pqfarm_orchestrator.pages.flash import Flashed, flash
from pqfarm_orchestrator.pages.forms import (
    CORRECTABLE,
    Typed,
    one_line,
    only_edited,
    page_router,
)
from pqfarm_orchestrator.pages.rendering import Page, see_other
from pqfarm_orchestrator.storage.tables.projects import ProjectRow
from pqfarm_orchestrator.web.callers import SignedIn, Submitter
from pqfarm_orchestrator.web.context import PathId, Transaction
from pqfarm_orchestrator.webhooks.outbox import last_delivery

router = page_router("/projects/{project}")
_BRANCHES_NAMED = 5


@router.get("/settings")
def settings_page(
    page: Page, caller: Submitter, project: Slug, session: Transaction, secret: Flashed
) -> Response:
    row = projects.own_project(session, caller, project)
    return _show(page, session, caller, row, secret=secret, address=page.link(""))


@router.post("/settings")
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
    new_branch: Typed = "",
) -> Response:
    row, unknown_branch = projects.own_project(session, caller, project), None
    try:
        typed = ProjectSettings(
            public=bool(public),
            licence=None if licence == row.licence else licence,
            default_branch=default_branch.strip() or None,
            webhook=webhook,
        )
        wanted = only_edited(typed, as_opened)
        known = History(session, caller, row).branches()
        if known and wanted.default_branch not in (None, row.default_branch, new_branch, *known):
            unknown_branch = wanted.default_branch
            raise BadInput(
                f"The farm has no commit of a branch {unknown_branch}. It knows "
                f"{', '.join(known[:_BRANCHES_NAMED])}. Correct the name, or tick that it is new."
            )
        projects.configure(session, caller, project, wanted)
    except CORRECTABLE as error:
        shown = {"public": public, "licence": licence, "default_branch": default_branch}
        form = {"shown": shown | {"webhook": webhook}, "as_opened": as_opened}
        return _show(page, session, caller, row, error, unknown_branch=unknown_branch, **form)
    return see_other(f"/projects/{project}")


@router.post("/maintainers")
def add_maintainer(
    page: Page, caller: SignedIn, project: Slug, session: Transaction, name: Typed = ""
) -> Response:
    try:
        maintainers.add_maintainer(session, caller, project, name)
    except CORRECTABLE as error:
        row = projects.own_project(session, caller, project)
        return _show(page, session, caller, row, error, maintainer=name)
    return see_other(f"/projects/{project}/settings#maintainers")


@router.post("/maintainers/{user_id}/remove")
def remove_maintainer(
    caller: SignedIn, project: Slug, user_id: PathId, session: Transaction
) -> Response:
    maintainers.remove_maintainer(session, caller, project, user_id)
    has_left = user_id == caller.user_id
    return see_other("/projects" if has_left else f"/projects/{project}/settings#maintainers")


@router.post("/tokens")
def create_token(
    page: Page, caller: SignedIn, project: Slug, session: Transaction, name: Typed = ""
) -> Response:
    try:
        name = one_line(name, "the token a name")
        secret = maintainers.create_project_token(session, caller, project, name)
    except CORRECTABLE as error:
        row = projects.own_project(session, caller, project)
        return _show(page, session, caller, row, error, token_name=name)
    return flash(session, caller, f"/projects/{project}/settings", secret)


@router.post("/delete")
def delete(
    page: Page, caller: Submitter, project: Slug, session: Transaction, name: Typed = ""
) -> Response:
    row = projects.own_project(session, caller, project)
    if name.strip().lower() != project:
        error = BadInput(f"To delete the project, type its name: {project}.")
        return _show(page, session, caller, row, error)
    projects.delete_project(session, caller, project)
    return see_other("/projects")


def _show(
    page: Page,
    session: Session,
    caller: Caller,
    row: ProjectRow,
    error: Exception | None = None,
    **typed: object,
) -> Response:
    stored = {"public": row.public, "licence": row.licence or ""}
    stored |= {"default_branch": row.default_branch, "webhook": row.webhook_url or ""}
    fields = {"shown": stored, "as_opened": json.dumps(stored)} | typed
    return page.form(
        "projects/settings.html",
        error,
        project=row,
        delivery=last_delivery(session, row.sender),
        is_maintainer=maintains(caller, row),
        **fields,
    )
