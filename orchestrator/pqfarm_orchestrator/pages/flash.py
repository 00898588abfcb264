"""What a form leaves for the page that it redirects to, such as a new token.

The address holds half of the key and the browser's cookie the other, so the address alone, in a
history or a proxy's log, opens nothing.
"""

from datetime import timedelta
from typing import Annotated

from fastapi import Depends, Request, Response
from sqlalchemy.orm import Session

from pqfarm_orchestrator.identity.secrets import new_secret, seal, unseal
from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.pages.rendering import see_other
from pqfarm_orchestrator.web.callers import Viewer
from pqfarm_orchestrator.web.context import Transaction

_SECRET_SHOWN_FOR = timedelta(minutes=10)


def flash(
    session: Session, caller: Caller, path: str, text: str, lifetime: timedelta = _SECRET_SHOWN_FOR
) -> Response:
    outcome = new_secret()
    seal(session, _key(caller, path, outcome), text, lifetime)
    return see_other(f"{path}?outcome={outcome}")


def _read(request: Request, viewer: Viewer, session: Transaction, outcome: str = "") -> str | None:
    return unseal(session, _key(viewer, request.url.path, outcome)) if viewer and outcome else None


def _key(caller: Caller, path: str, outcome: str) -> str:
    return f"{caller.user_id} {caller.scope} {caller.csrf} {path} {outcome}"


Flashed = Annotated[str | None, Depends(_read)]
