"""Signing in and out, and taking up an invitation."""

import re
from datetime import timedelta

from fastapi import Request, Response
from sqlalchemy.orm import Session

from pqfarm_orchestrator.identity import browser_sessions, invitations
from pqfarm_orchestrator.identity.browser_sessions import COOKIE, LIFETIME
from pqfarm_orchestrator.identity.signing_in import check_password
from pqfarm_orchestrator.pages.forms import CORRECTABLE, Typed, page_router
from pqfarm_orchestrator.pages.rendering import Page, see_other
from pqfarm_orchestrator.refusals import Forbidden
from pqfarm_orchestrator.storage.tables.accounts import UserRow
from pqfarm_orchestrator.web.callers import SignedIn
from pqfarm_orchestrator.web.context import Transaction, farm_of

router = page_router()
_OWN_PATH = re.compile(r"(/[\w.+-]+)+", re.ASCII)
_FIRST_PAGE = "/submissions"


@router.get("/sign-in")
def sign_in_page(page: Page, next: str = "") -> Response:
    return sign_in_form(page, None, next)


@router.post("/sign-in")
def sign_in(
    page: Page, session: Transaction, name: Typed = "", password: Typed = "", next: Typed = ""
) -> Response:
    database = farm_of(page.request).database
    try:
        user = check_password(database, name, password, page.client_address)
    except (*CORRECTABLE, Forbidden) as error:
        return sign_in_form(page, error, next, name)
    return signed_in(page.request, session, user, own_page(next))


@router.post("/sign-out")
def sign_out(_: SignedIn, request: Request, session: Transaction) -> Response:
    browser_sessions.close_session(session, request.cookies[COOKIE])
    response = see_other("/")
    response.delete_cookie(COOKIE)
    return response


@router.get("/invitations/{secret}")
def invitation_page(page: Page, secret: str, session: Transaction) -> Response:
    invitation = invitations.find_invitation(session, secret)
    return page.render("accounts/invitation.html", invitation=invitation, name="")


@router.post("/invitations/{secret}")
def accept_invitation(
    page: Page, secret: str, session: Transaction, name: Typed = "", password: Typed = ""
) -> Response:
    try:
        with session.begin_nested():
            invitation = invitations.find_invitation(session, secret)
            user = invitations.accept(session, invitation, name, password, page.client_address)
    except CORRECTABLE as error:
        invitation = invitations.find_invitation(session, secret)
        return page.form("accounts/invitation.html", error, invitation=invitation, name=name)
    return signed_in(page.request, session, user, _FIRST_PAGE)


def sign_in_form(page: Page, error: Exception | None, next: str, name: str = "") -> Response:
    providers = farm_of(page.request).sign_in_providers
    return page.form("accounts/sign_in.html", error, next=next, name=name, providers=providers)


def own_page(asked: str) -> str:
    """Where to go after signing in, which is never another site."""
    return asked if _OWN_PATH.fullmatch(asked) else _FIRST_PAGE


def signed_in(request: Request, session: Session, user: UserRow, onward: str) -> Response:
    response = see_other(onward)
    set_cookie(request, response, COOKIE, browser_sessions.open_session(session, user), LIFETIME)
    return response


def set_cookie(
    request: Request, response: Response, name: str, value: str, lifetime: timedelta
) -> None:
    response.set_cookie(
        name,
        value,
        max_age=int(lifetime.total_seconds()),
        httponly=True,
        samesite="lax",
        secure=request.url.scheme == "https",
    )
