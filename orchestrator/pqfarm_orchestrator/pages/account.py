"""One's own account: its tokens, its quota, and the ways to sign in to it."""

from typing import Annotated

from fastapi import Form, Response
from sqlalchemy.orm import Session

from pqfarm.catalogue.targets import targets
from pqfarm.model.errors import BadInput
from pqfarm_orchestrator.gate.projects import visible_projects
from pqfarm_orchestrator.identity import linking, tokens
from pqfarm_orchestrator.identity.people import get_user, set_password
from pqfarm_orchestrator.identity.signing_in import WrongPassword, check_password
from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.lab.status import boards_of_token
from pqfarm_orchestrator.pages.flash import Flashed, flash
from pqfarm_orchestrator.pages.forms import CORRECTABLE, Ticked, Typed, one_line, page_router
from pqfarm_orchestrator.pages.rendering import Page, see_other
from pqfarm_orchestrator.pages.signing_in import signed_in
from pqfarm_orchestrator.records import quotas
from pqfarm_orchestrator.storage.tables.accounts import Scope
from pqfarm_orchestrator.web.callers import SignedIn
from pqfarm_orchestrator.web.context import PathId, Transaction, farm_of

router = page_router("/account")


@router.get("")
def account_page(
    page: Page, caller: SignedIn, session: Transaction, secret: Flashed, changed: bool = False
) -> Response:
    notice = "Your password is changed, and every other browser is signed out." if changed else ""
    return _show(page, caller, session, notice=notice, secret=secret, address=page.link(""))


@router.post("/tokens")
def create_token(
    page: Page,
    caller: SignedIn,
    session: Transaction,
    name: Typed = "",
    scope: Annotated[Scope, Form()] = Scope.SUBMIT,
    target: Annotated[list[str] | None, Form()] = None,
) -> Response:
    try:
        name = one_line(name, "the token a name")
        secret = tokens.create_token(session, caller, name, scope, targets=target or ())
    except CORRECTABLE as error:
        typed = {"scope": scope, "name": name, "targets": target or ()}
        return _show(page, caller, session, error, typed=typed)
    return flash(session, caller, "/account", secret)


@router.get("/tokens/{token_id}/revoke")
def revoke_page(page: Page, caller: SignedIn, token_id: PathId, session: Transaction) -> Response:
    token = tokens.find_token(session, caller, token_id)
    boards = boards_of_token(session, token.id)
    return page.render("accounts/revoke.html", token=token, boards=boards)


@router.post("/tokens/{token_id}/revoke")
def revoke_token(
    caller: SignedIn, token_id: PathId, session: Transaction, confirmed: Ticked = False
) -> Response:
    if tokens.find_token(session, caller, token_id).scope is Scope.AGENT and not confirmed:
        return see_other(f"/account/tokens/{token_id}/revoke")
    tokens.revoke_token(session, caller, token_id)
    return see_other("/account")


@router.post("/password")
def change_password(
    page: Page, caller: SignedIn, session: Transaction, current: Typed = "", password: Typed = ""
) -> Response:
    try:
        check_password(farm_of(page.request).database, caller.name, current, page.client_address)
        user = get_user(session, caller.user_id)
        set_password(session, user, password)
    except WrongPassword:
        return _show(page, caller, session, BadInput("The current password is wrong."))
    except CORRECTABLE as error:
        return _show(page, caller, session, error)
    return signed_in(page.request, session, user, "/account?changed=true")


@router.post("/identities/{identity_id}/unlink")
def unlink(caller: SignedIn, identity_id: PathId, session: Transaction) -> Response:
    linking.unlink(session, caller.user_id, identity_id)
    return see_other("/account")


def _show(
    page: Page, caller: Caller, session: Session, error: Exception | None = None, **shown: object
) -> Response:
    return page.form(
        "accounts/account.html",
        error,
        user=get_user(session, caller.user_id),
        used=quotas.usage(session, caller),
        quota=quotas.quota(session, caller),
        tokens=tokens.list_tokens(session, caller),
        project_names={one.id: one.name for one in visible_projects(session, caller)},
        targets=sorted(targets()),
        providers=farm_of(page.request).sign_in_providers,
        **shown,
    )
