"""Carries out a form once, however often it arrives.

Each page gives its forms a random key. A form that succeeds answers with a redirect, which is
stored in the transaction that does the work. A copy of that form waits for the first, and gets the
same redirect with the same cookies. A form that is refused changes nothing, so nothing is stored.
"""

import hmac
import json
from collections.abc import Awaitable, Callable
from datetime import timedelta
from hashlib import sha256
from http import HTTPStatus

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from sqlalchemy import func, select
from sqlalchemy.orm import Session
from starlette.datastructures import FormData, UploadFile

from pqfarm_orchestrator.identity.secrets import hash_secret, seal, unseal
from pqfarm_orchestrator.web.context import outer_transaction

_LIFETIME = timedelta(days=1)


async def handle_once(
    request: Request, handle: Callable[[Request], Awaitable[Response]]
) -> Response:
    form = await request.form()
    key = form.get("idempotency_key")
    if not key or not isinstance(key, str):
        return await handle(request)
    fingerprint = await run_in_threadpool(_fingerprint, key, request.url.path, form)
    async with outer_transaction(request) as session:
        if earlier := await run_in_threadpool(_earlier_redirect, session, fingerprint):
            return earlier
        response = await handle(request)
        if response.status_code == HTTPStatus.SEE_OTHER:
            headers = json.dumps(response.headers.items())
            await run_in_threadpool(seal, session, fingerprint, headers, _LIFETIME)
        return response


def _fingerprint(key: str, path: str, form: FormData) -> str:
    """It covers every field, so only who has the whole form, password and all, gets its cookie."""
    fields = [
        (name, value if isinstance(value, str) else _describe(value))
        for name, value in form.multi_items()
    ]
    return hmac.new(key.encode(), json.dumps([path, fields]).encode(), "sha256").hexdigest()


def _describe(upload: UploadFile) -> tuple[str | None, str]:
    digest = sha256(upload.file.read()).hexdigest()
    upload.file.seek(0)
    return upload.filename, digest


def _earlier_redirect(session: Session, fingerprint: str) -> Response | None:
    lock = func.hashtextextended(hash_secret(fingerprint), 0)
    session.execute(select(func.pg_advisory_xact_lock(lock)))
    if (headers := unseal(session, fingerprint)) is None:
        return None
    response = Response(status_code=HTTPStatus.SEE_OTHER)
    response.raw_headers = [
        (name.encode("latin-1"), value.encode("latin-1")) for name, value in json.loads(headers)
    ]
    return response
