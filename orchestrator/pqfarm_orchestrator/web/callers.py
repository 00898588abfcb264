"""Route parameters that tell who is asking, by a token or by a browser's cookie."""

import hmac
from typing import Annotated

from fastapi import Depends, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPBearer

from pqfarm_orchestrator.identity.browser_sessions import COOKIE, recognise
from pqfarm_orchestrator.identity.tokens import Caller, Scope, authenticate
from pqfarm_orchestrator.refusals import Forbidden, Unauthenticated
from pqfarm_orchestrator.web.admission import CALLERS
from pqfarm_orchestrator.web.context import farm_of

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


class _WithScope:
    def __init__(self, needed: Scope) -> None:
        self._needed = needed

    async def __call__(self, request: Request, _: Annotated[object, Depends(_bearer)]) -> Caller:
        caller = await identify(request)
        if not caller.scope.covers(self._needed):
            if caller.token_id is None:
                raise Forbidden(f"Only an {self._needed} can do that.")
            raise Forbidden(f"This needs a token of scope {self._needed}, not {caller.scope}.")
        await _refuse_forged(request, caller)
        return caller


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
Submitter = Annotated[Caller, Depends(_WithScope(Scope.SUBMIT))]
Admin = Annotated[Caller, Depends(_WithScope(Scope.ADMIN))]
Agent = Annotated[Caller, Depends(_WithScope(Scope.AGENT))]
SignedIn = Annotated[Caller, Depends(_in_a_browser)]
"""For whatever grants access, so that a leaked token cannot outlive its revocation."""
SignedInAdmin = Annotated[Caller, Depends(_admin_in_a_browser)]
