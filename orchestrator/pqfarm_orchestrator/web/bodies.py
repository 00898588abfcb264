"""Reads a request's body only from a known caller, and only up to a limit."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import HTTPException, Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel
from pydantic_core import from_json
from starlette.types import Message

from pqfarm.intake import limits
from pqfarm.model import sources
from pqfarm.model.errors import BadInput
from pqfarm.reports.units import binary_size
from pqfarm_orchestrator.refusals import Forbidden, TooLarge
from pqfarm_orchestrator.web.callers import identify
from pqfarm_orchestrator.web.idempotency import handle_once


class ApiRoute(APIRoute):
    max_body_bytes = 4 * 2**20

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        if self.body_field is None:
            return handle
        _build_at_once(self.body_field.field_info.annotation)

        async def guarded(request: Request) -> Response:
            # Left to itself, FastAPI reads and parses all of a body before it looks at the token.
            await identify(request)
            return await handle(await _read_json(request, self.max_body_bytes))

        return guarded


class UploadRoute(ApiRoute):
    max_body_bytes = sources.MAX_BYTES * 3 // 2  # Base64 adds a third, and paths a little.


class FormRoute(APIRoute):
    """Takes forms only from the farm's own pages, which guards signing in too, and each once."""

    max_body_bytes = 2**16

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def guarded(request: Request) -> Response:
            if request.method != "POST":
                return await handle(request)
            if _comes_from_elsewhere(request):
                raise Forbidden("That form was sent from another site.")
            return await handle_once(await self._admit(request), handle)

        return guarded

    async def _admit(self, request: Request) -> Request:
        return _limited(request, self.max_body_bytes)


class LargeFormRoute(FormRoute):
    # A little more, so that it is the reader of archives that names the limit just past it.
    max_body_bytes = limits.MAX_ARCHIVE_BYTES + 8 * 2**20

    async def _admit(self, request: Request) -> Request:
        await identify(request)
        limited = _limited(request, self.max_body_bytes)
        most = limits.MAX_ENTRIES
        await limited.form(max_files=most, max_fields=most, max_part_size=8 * 2**20)
        return limited


def _build_at_once(body: object) -> None:
    """FastAPI gives a body an alias, and hides Pydantic's warning of it only if built at once."""
    if isinstance(body, type) and issubclass(body, BaseModel):
        body.model_config["defer_build"] = False
        body.model_rebuild()


def _comes_from_elsewhere(request: Request) -> bool:
    if site := request.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    # Browsers send that header only over HTTPS and to loopback.
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != request.headers.get("host")


def _limited(request: Request, limit: int) -> Request:
    """The same request, whose body ends in a refusal once it is past the limit."""
    too_large = TooLarge(f"The request's body is past the limit of {binary_size(limit)}.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    received = 0

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        if received > limit:
            # FastAPI lets only its own kind of exception out of a form's parser.
            raise HTTPException(too_large.status, str(too_large))
        return message

    return Request(request.scope, receive)


class _ParsedRequest(Request):
    content: bytes
    document: Any

    async def body(self) -> bytes:
        return self.content

    async def json(self) -> Any:
        return self.document


async def _read_json(request: Request, limit: int) -> Request:
    content = await _limited(request, limit).body()
    if "json" not in request.headers.get("content-type", "").lower():
        raise BadInput("Send the body as JSON, with 'Content-Type: application/json'.")

    parsed = _ParsedRequest(request.scope, request.receive)
    parsed.content = content.removeprefix(b"\xef\xbb\xbf")
    try:
        # Unlike Python's own parser, this refuses lone surrogates and endless nesting.
        parsed.document = from_json(parsed.content, allow_inf_nan=False)
    except ValueError as error:
        raise BadInput(f"The request's body is not valid JSON: {error}.") from None
    return parsed
