"""Route parameters that tell who is asking, by a token or by a browser's cookie."""

import hmac
from collections.abc import Awaitable, Callable
from typing import Annotated

from fastapi import Depends, Header, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPBearer

from pqfarm.wire.lab import VERSION_HEADER, compatible, own_version
from pqfarm_orchestrator.identity.browser_sessions import COOKIE, recognise
from pqfarm_orchestrator.identity.tokens import Caller, authenticate
from pqfarm_orchestrator.refusals import Forbidden, Refusal, Unauthenticated
from pqfarm_orchestrator.storage.tables.accounts import Scope
from pqfarm_orchestrator.web.context import CALLERS, farm_of

_bearer = HTTPBearer(scheme_name="token", auto_error=False)


async def viewer_of(request: Request) -> Caller | None:
    """Looks the caller up once for each request."""
    if not hasattr(request.state, "caller"):
        header = await _bearer(request)
        token = header.credentials if header else None
        async with CALLERS.admit():
            request.state.caller = await run_in_threadpool(_look_up, request, token)
    caller: Caller | None = request.state.caller
    return caller


async def identify(request: Request) -> Caller:
    if caller := await viewer_of(request):
        return caller
    raise Unauthenticated("This needs a token, as 'Authorization: Bearer TOKEN'.")


def _look_up(request: Request, token: str | None) -> Caller | None:
    with farm_of(request).database.transaction() as session:
        if token:
            return authenticate(session, token)
        cookie = request.cookies.get(COOKIE)
        return recognise(session, cookie) if cookie else None


async def _refuse_forged(request: Request, caller: Caller) -> None:
    """Another site can make a browser send its cookie, but cannot read our forms."""
    if caller.csrf is None or request.method in ("GET", "HEAD"):
        return
    sent = str((await request.form()).get("csrf", ""))
    if not hmac.compare_digest(sent.encode(), caller.csrf.encode()):
        raise Forbidden("That form is out of date. Go back, reload the page and try again.")


def _with_scope(needed: Scope, for_one_project: bool = False) -> Callable[..., Awaitable[Caller]]:
    async def check(request: Request, _: Annotated[object, Depends(_bearer)]) -> Caller:
        caller = await identify(request)
        if not caller.scope.covers(needed):
            if caller.token_id is None:
                raise Forbidden(f"Only an {needed} can do that.")
            raise Forbidden(f"This needs a token of scope {needed}, not {caller.scope}.")
        if caller.project_id and not for_one_project:
            raise Forbidden("This token can only gate its project, with `pqfarm gate --project`.")
        await _refuse_forged(request, caller)
        return caller

    return check


async def _in_a_browser(request: Request) -> Caller:
    caller = await identify(request)
    if caller.token_id is not None:
        raise Forbidden("A token cannot do that. Sign in with a browser.")
    await _refuse_forged(request, caller)
    return caller


async def _admin_in_a_browser(request: Request) -> Caller:
    caller = await _in_a_browser(request)
    if not caller.is_admin:
        raise Forbidden("Only an admin can do that.")
    return caller


Viewer = Annotated[Caller | None, Depends(viewer_of)]
"""For reading only, since it asks no proof that a form is our own."""
Submitter = Annotated[Caller, Depends(_with_scope(Scope.SUBMIT))]
Gating = Annotated[Caller, Depends(_with_scope(Scope.SUBMIT, for_one_project=True))]
"""A submitter, or a token that is limited to one project."""
Admin = Annotated[Caller, Depends(_with_scope(Scope.ADMIN))]
Agent = Annotated[Caller, Depends(_with_scope(Scope.AGENT))]
SignedIn = Annotated[Caller, Depends(_in_a_browser)]
"""For whatever grants access, so that a leaked token cannot outlive its revocation."""
SignedInAdmin = Annotated[Caller, Depends(_admin_in_a_browser)]


class IncompatibleVersion(Refusal):
    status = 412


async def _compatible_version(
    stated: Annotated[
        str | None, Header(alias=VERSION_HEADER, max_length=100, pattern=r"^[ -~]*$")
    ] = None,
) -> str | None:
    """Turns away an agent whose results this farm could not read, or should not rank."""
    if stated is not None and not compatible(stated, own_version()):
        raise IncompatibleVersion(
            f"This agent is pqfarm {stated}, and the farm is {own_version()}. "
            "Install the farm's version on the agent."
        )
    return stated


AgentVersion = Annotated[str | None, Depends(_compatible_version)]
"""It is checked before the body, which another version may well write differently."""
