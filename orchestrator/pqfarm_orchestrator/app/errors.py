"""Answers each way of going wrong: with JSON for the API, and with a page for a browser."""

from contextlib import suppress
from http import HTTPStatus
from pathlib import PurePosixPath
from urllib.parse import quote, urlencode, urlsplit

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from sqlalchemy import exc
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.routing import Match

from pqfarm.model.errors import BadInput
from pqfarm.wire.submissions import API_PREFIX
from pqfarm_orchestrator.pages.problems import explain_to_a_person, headline
from pqfarm_orchestrator.pages.rendering import Renderer
from pqfarm_orchestrator.refusals import Refusal
from pqfarm_orchestrator.web.callers import viewer_of
from pqfarm_orchestrator.web.errors import explain

_MAX_DETAIL = 1_000


def install_error_handlers(app: FastAPI) -> None:
    for kind in (
        Refusal,
        BadInput,
        HTTPException,
        RequestValidationError,
        ClientDisconnect,
        exc.DataError,
        exc.OperationalError,
        exc.TimeoutError,
    ):
        app.add_exception_handler(kind, _answer)


async def _answer(request: Request, error: Exception) -> Response:
    if not request.url.path.startswith(API_PREFIX):
        return await _answer_browser(request, *explain_to_a_person(error))
    status, detail = explain(error)
    headers = error.headers if isinstance(error, HTTPException) else None
    if status == HTTPStatus.UNAUTHORIZED:
        headers = {"WWW-Authenticate": "Bearer"}
    return JSONResponse({"detail": detail[:_MAX_DETAIL]}, status, headers)


async def _answer_browser(request: Request, status: int, detail: str) -> Response:
    if status == HTTPStatus.UNAUTHORIZED and "authorization" not in request.headers:
        back = request.url.path if request.method == "GET" else _page_of_form(request)
        return RedirectResponse(f"/sign-in?{urlencode({'next': back})}", HTTPStatus.SEE_OTHER)
    if status == HTTPStatus.METHOD_NOT_ALLOWED and request.method == "GET":
        # A form that was refused leaves its own address in the browser's bar.
        return RedirectResponse(_page_above(request), HTTPStatus.SEE_OTHER)
    viewer = None
    if status != HTTPStatus.SERVICE_UNAVAILABLE:
        with suppress(Refusal, exc.SQLAlchemyError):
            viewer = await viewer_of(request)
    return Renderer(request, viewer).render(
        "error.html",
        status,
        title=headline(status),
        detail=detail[:_MAX_DETAIL],
        may_be_private=status == HTTPStatus.NOT_FOUND and not viewer,
    )


def _page_of_form(request: Request) -> str:
    sent_from = urlsplit(request.headers.get("referer", ""))
    return sent_from.path if sent_from.netloc == request.url.netloc else "/submissions"


def _page_above(request: Request) -> str:
    for path in map(str, PurePosixPath(request.scope["path"]).parents):
        there = {**request.scope, "path": path}
        if any(route.matches(there)[0] is Match.FULL for route in request.app.routes):
            return quote(path)
    return "/"
