"""The HTTP client of a farm's API, for the command and for the workers."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from itertools import count
from typing import Self, TypeVar
from urllib.parse import urlsplit

import httpx
import tenacity

from pqfarm.model.base import Model
from pqfarm.model.errors import FarmError
from pqfarm.wire.submissions import API_PREFIX, Problem

_T = TypeVar("_T")
_Reply = TypeVar("_Reply", bound=Model)

_log = logging.getLogger(__name__)
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_LONGEST_OUTAGE_SECONDS = 3_600
_FIRST_PAUSE_SECONDS = 0.25
_LONGEST_PAUSE_SECONDS = 5
_MOST_INTERNAL_ERRORS = 5


class Unreachable(FarmError):
    """No answer, or none that settles the matter. The farm may give one later."""

    def __init__(self, message: str, response: httpx.Response | None = None) -> None:
        super().__init__(message)
        self.response = response


class Refused(FarmError):
    def __init__(self, response: httpx.Response) -> None:
        self.response, self.reason = response, _reason(response)
        super().__init__(self.reason or f"{response.url} answered {response.status_code}.")

    @property
    def is_final(self) -> bool:
        """The farm will not have this token, or this version."""
        final = httpx.codes.UNAUTHORIZED, httpx.codes.PRECONDITION_FAILED
        return self.response.status_code in final


class ApiConnection:
    timeout_seconds: float = 60
    retried_statuses: tuple[int, ...] = ()
    """Those that count as an outage, besides the server's errors."""

    def __init__(self, url: str, token: str | None) -> None:
        self.url = url
        self.headers = {"Content-Type": "application/json"}
        if token:
            self.headers["Authorization"] = f"Bearer {token}"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def is_healthy(self) -> bool:
        with suppress(FarmError):
            return self.send("GET", "/health", timeout=2).is_success
        return False

    def call(
        self,
        method: str,
        path: str,
        reply: type[_Reply],
        body: Model | None = None,
        timeout: float | None = None,
    ) -> _Reply:
        return reply.from_reply(self.send(method, path, body, timeout).content)

    def send(
        self, method: str, path: str, body: Model | None = None, timeout: float | None = None
    ) -> httpx.Response:
        content = body.model_dump_json() if body else None
        try:
            response = self._http.request(
                method, path, content=content, timeout=timeout or self.timeout_seconds
            )
        except httpx.HTTPError as error:
            raise Unreachable(f"Cannot reach the farm at {self.url}: {error}.") from None
        if response.is_server_error or response.status_code in self.retried_statuses:
            state = f"The farm at {self.url} is out of order ({response.status_code})."
            raise Unreachable(f"{state} {_reason(response)}".rstrip(), response)
        if not response.is_success:
            raise Refused(response)
        return response

    @cached_property
    def _http(self) -> httpx.Client:
        """Opened at first use, so that a forked process has connections of its own."""
        return httpx.Client(
            base_url=self.url + API_PREFIX,
            headers=self.headers,
            trust_env=urlsplit(self.url).hostname not in _LOOPBACK,  # No proxy reaches those.
            verify=httpx.create_ssl_context(),  # SSL_CERT_FILE holds on loopback too.
        )


def through_outages(call: Callable[[], _T], give_up: Callable[[], bool] = lambda: False) -> _T:
    """Waits out an outage. A call that keeps meeting a bug in the farm counts as refused."""
    internal_errors = count(1)

    def attempt() -> _T:
        try:
            return call()
        except Unreachable as error:
            reply = error.response
            is_internal = reply and reply.status_code == httpx.codes.INTERNAL_SERVER_ERROR
            if reply and is_internal and next(internal_errors) == _MOST_INTERNAL_ERRORS:
                raise Refused(reply) from None
            raise

    def pause(seconds: float) -> None:
        """In short steps, so that a long pause does not hold up a shutdown."""
        end = time.monotonic() + seconds
        while time.monotonic() < end and not give_up():
            time.sleep(_FIRST_PAUSE_SECONDS)

    return tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(Unreachable),
        wait=tenacity.wait_exponential(_FIRST_PAUSE_SECONDS, max=_LONGEST_PAUSE_SECONDS),
        stop=lambda state: give_up() or (state.seconds_since_start or 0) > _LONGEST_OUTAGE_SECONDS,
        sleep=pause,
        before_sleep=_warn_once,
        reraise=True,
    )(attempt)


def _warn_once(state: tenacity.RetryCallState) -> None:
    if state.outcome and state.attempt_number == 1:
        _log.warning("%s Trying again.", state.outcome.exception())


def _reason(response: httpx.Response) -> str:
    """Empty if the answer is not a farm's."""
    with suppress(ValueError):
        return Problem.from_reply(response.content).detail
    return ""
