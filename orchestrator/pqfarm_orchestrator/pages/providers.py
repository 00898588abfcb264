"""Signing in through a provider: there, back, and the first time a new account or a link."""

import hmac
import logging
from datetime import timedelta
from typing import Annotated

from fastapi import Depends, Request, Response
from sqlalchemy.orm import Session

from pqfarm.model.base import Model, Slug
from pqfarm.model.errors import BadInput
from pqfarm_orchestrator.identity import linking
from pqfarm_orchestrator.identity.providers import OutsideIdentity, Provider, ProviderFailed, Visit
from pqfarm_orchestrator.identity.secrets import new_secret, seal, unseal
from pqfarm_orchestrator.pages.forms import CORRECTABLE, Typed, page_router
from pqfarm_orchestrator.pages.rendering import Page, see_other
from pqfarm_orchestrator.pages.signing_in import own_page, set_cookie, sign_in_form, signed_in
from pqfarm_orchestrator.records.quotas import guest_quota
from pqfarm_orchestrator.refusals import Conflict, Forbidden, NotFound
from pqfarm_orchestrator.web.callers import SignedIn
from pqfarm_orchestrator.web.context import Transaction, farm_of

router = page_router("/sign-in")
_LIFETIME = timedelta(minutes=15)
_OUT_OF_DATE = "That sign-in took too long, or was started in another browser or tab. Start again."
_log = logging.getLogger(__name__)


class _Newcomer(Model):
    """Vouched for by a provider, and not yet tied to an account."""

    identity: OutsideIdentity
    provider: str
    onward: str


@router.get("/welcome")
def welcome_page(page: Page, session: Transaction) -> Response:
    if not (newcomer := _newcomer(page.request, session)):
        return sign_in_form(page, BadInput(_OUT_OF_DATE), "")
    return _welcome(page, newcomer, None, linking.suggested_name(newcomer.identity))


@router.post("/welcome")
def create_account(page: Page, session: Transaction, name: Typed = "") -> Response:
    if not (newcomer := _newcomer(page.request, session)):
        return sign_in_form(page, BadInput(_OUT_OF_DATE), "")
    try:
        with session.begin_nested():
            user = linking.create_guest(session, newcomer.identity, name)
    except CORRECTABLE as error:
        return _welcome(page, newcomer, error, name)
    return _end_visit(page, signed_in(page.request, session, user, newcomer.onward))


@router.post("/link")
def link_account(page: Page, caller: SignedIn, session: Transaction) -> Response:
    if not (newcomer := _newcomer(page.request, session)):
        raise BadInput(_OUT_OF_DATE)
    linking.link(session, newcomer.identity, caller.user_id)
    return _end_visit(page, see_other("/account"))


@router.get("/{provider}")
def start(page: Page, provider: Slug, next: str = "") -> Response:
    """A link, since the content security policy lets no form lead to another site."""
    secret = new_secret()
    try:
        url = _provider(page, provider).authorization_url(_visit(page, provider, secret))
    except ProviderFailed as error:
        return sign_in_form(page, error, next)
    response = see_other(url)
    cookie = f"{secret}:{own_page(next[:500])}"
    set_cookie(page.request, response, _cookie_name(page.request), cookie, _LIFETIME)
    return response


def _answer(
    page: Page, provider: Slug, state: str = "", code: str = "", error: str = ""
) -> OutsideIdentity | Exception:
    """Asked before the transaction opens, since a provider may be slow."""
    asked, (secret, _) = _provider(page, provider), _read_cookie(page.request)
    visit = _visit(page, provider, secret)
    if not (secret and hmac.compare_digest(state.encode(), visit.state.encode())):
        return BadInput(_OUT_OF_DATE)
    if error or not code:
        _log.info("%s signed no one in: %r", asked.title, error[:100])
        return Forbidden(f"The sign-in was cancelled or refused at {asked.title}.")
    try:
        return asked.identify(visit, code)
    except ProviderFailed as failure:
        return failure


@router.get("/{provider}/callback")
def callback(
    page: Page,
    provider: Slug,
    answer: Annotated[OutsideIdentity | Exception, Depends(_answer)],
    session: Transaction,
) -> Response:
    _, onward = _read_cookie(page.request)
    if isinstance(answer, Exception):
        return sign_in_form(page, answer, onward)
    if user := linking.user_of(session, answer):
        if user.disabled_at:
            return sign_in_form(page, Forbidden("An admin has disabled this account."), onward)
        if page.viewer and page.viewer.user_id != user.id:
            raise Conflict(f"That sign-in belongs to the account {user.name}. Sign out to use it.")
        return _end_visit(page, signed_in(page.request, session, user, onward))
    newcomer = _Newcomer(identity=answer, provider=_provider(page, provider).title, onward=onward)
    # A new secret, so that whoever may have planted the first cannot take the identity.
    secret, response = new_secret(), see_other("/sign-in/welcome")
    seal(session, _key(secret), newcomer.model_dump_json(), _LIFETIME)
    set_cookie(page.request, response, _cookie_name(page.request), secret, _LIFETIME)
    return response


def _provider(page: Page, name: str) -> Provider:
    if found := farm_of(page.request).sign_in_providers.get(name):
        return found
    raise NotFound(f"This farm offers no sign-in through {name}.")


def _visit(page: Page, provider: str, secret: str) -> Visit:
    return Visit(secret, page.link(f"/sign-in/{provider}/callback"))


def _cookie_name(request: Request) -> str:
    """With the prefix, no other host of the same domain can set it."""
    return f"{'__Host-' if request.url.scheme == 'https' else ''}pqfarm_sign_in"


def _read_cookie(request: Request) -> tuple[str, str]:
    secret, _, onward = request.cookies.get(_cookie_name(request), "").partition(":")
    return secret, own_page(onward)


def _key(secret: str) -> str:
    return f"newcomer {secret}"


def _newcomer(request: Request, session: Session) -> _Newcomer | None:
    sealed = unseal(session, _key(_read_cookie(request)[0]))
    return _Newcomer.model_validate_json(sealed) if sealed else None


def _welcome(page: Page, newcomer: _Newcomer, error: Exception | None, name: str) -> Response:
    shown = {"newcomer": newcomer, "name": name, "quota": guest_quota()}
    return page.form("accounts/welcome.html", error, **shown)


def _end_visit(page: Page, response: Response) -> Response:
    set_cookie(page.request, response, _cookie_name(page.request), "", timedelta(0))
    return response
