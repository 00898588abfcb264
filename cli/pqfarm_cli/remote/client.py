"""The orchestrator's API, for the commands that use a farm."""

import os
from contextlib import suppress
from typing import Self, TypeVar
from urllib.parse import quote, urlencode, urlsplit

import httpx
from pydantic import ValidationError

from pqfarm.model.base import Model
from pqfarm.model.errors import BadInput, FarmError
from pqfarm.model.sources import SourceTree
from pqfarm.reports.table import Origin, PublishedFigures, Tables
from pqfarm.wire.submissions import API_PREFIX, Problem, StoredSource, Submission, SubmissionRequest

_Reply = TypeVar("_Reply", bound=Model)
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


class Unavailable(FarmError):
    """The farm gave no answer now, and may give one later."""


class Missing(BadInput):
    """The farm has no such thing, or none that the caller may see."""


class OverQuota(BadInput):
    """There will be room once some jobs have ended, or some submissions are deleted."""


class Client:
    def __init__(self, url: str, token: str | None) -> None:
        self.url = url
        credentials = {"Authorization": f"Bearer {token}"} if token else {}
        self._http = httpx.Client(
            base_url=url + API_PREFIX,
            headers=credentials | {"Content-Type": "application/json"},
            timeout=httpx.Timeout(60, connect=10),
            trust_env=urlsplit(url).hostname not in _LOOPBACK,  # No proxy reaches our loopback.
            verify=httpx.create_ssl_context(),  # SSL_CERT_FILE holds on loopback too.
        )

    @classmethod
    def from_environment(cls) -> Self:
        url, token = _setting("PQFARM_URL", "address"), _setting("PQFARM_TOKEN", "token")
        if not (token.isascii() and token.isprintable()):
            raise BadInput("PQFARM_TOKEN is not a token: it must be one line of ASCII.")
        return cls(_farm_address(url), token)

    @classmethod
    def for_public_reading(cls) -> Self:
        return cls(_farm_address(_setting("PQFARM_URL", "address")), token=None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def is_healthy(self) -> bool:
        try:
            return self._http.get("/health", timeout=2).is_success
        except httpx.HTTPError:
            return False

    def upload(self, tree: SourceTree) -> StoredSource:
        return self.call("POST", "/sources", StoredSource, tree)

    def submit(self, request: SubmissionRequest) -> Submission:
        return self.call("POST", "/submissions", Submission, request)

    def log(self, job_id: int) -> str:
        """Empty while the farm does not answer, since the log is only there to be watched."""
        try:
            return self._http.get(f"/jobs/{job_id}/log", timeout=10).raise_for_status().text
        except httpx.HTTPError:
            return ""

    def submission(self, submission_id: int) -> Submission:
        return self.call("GET", f"/submissions/{submission_id}", Submission, timeout=10)

    def leaderboard(self, filters: dict[str, str]) -> Tables:
        return self.call("GET", f"/leaderboard?{urlencode(filters)}", Tables)

    def load_published(self, name: str, figures: PublishedFigures) -> Origin:
        return self.call("PUT", f"/published/{quote(name, safe='')}", Origin, figures)

    def submission_page(self, submission_id: int) -> str:
        return f"{self.url}/submissions/{submission_id}"

    def job_page(self, job_id: int) -> str:
        return f"{self.url}/jobs/{job_id}"

    def call(
        self,
        method: str,
        path: str,
        reply: type[_Reply],
        body: Model | None = None,
        timeout: float = 60,
    ) -> _Reply:
        content = body.model_dump_json() if body else None
        try:
            response = self._http.request(method, path, content=content, timeout=timeout)
        except httpx.HTTPError as error:
            raise Unavailable(f"Cannot reach the farm at {self.url}: {error}.") from None
        if response.is_server_error:
            state = f"The farm at {self.url} is out of order ({response.status_code})."
            with suppress(ValidationError):
                state += f" {Problem.from_reply(response.content).detail}"
            raise Unavailable(state)
        try:
            if response.is_success:
                return reply.from_reply(response.content)
            refusal = Problem.from_reply(response.content).detail
        except ValidationError:
            raise FarmError(
                f"{self.url} does not answer as this version of pqfarm does "
                f"(status {response.status_code}). Check PQFARM_URL."
            ) from None
        if response.status_code in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
            raise BadInput(f"The farm refused PQFARM_TOKEN: {refusal}")
        if response.status_code == httpx.codes.NOT_FOUND:
            if refusal == response.reason_phrase:
                raise BadInput(f"Nothing is at {response.url}. Check PQFARM_URL.")
            raise Missing(refusal)
        if response.status_code == httpx.codes.TOO_MANY_REQUESTS:
            raise OverQuota(refusal)
        raise BadInput(refusal)


def _setting(name: str, meaning: str) -> str:
    if value := os.environ.get(name, "").strip():
        return value
    raise BadInput(f"Set {name} to the farm's {meaning}. `pqfarm up` prints how.")


def _farm_address(typed: str) -> str:
    """Takes an address with or without its scheme, its last slash and the API's prefix."""
    url = (typed if "://" in typed else f"http://{typed}").rstrip("/").removesuffix(API_PREFIX)
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.port != 0 and httpx.URL(url).host:
            return url
    except (ValueError, httpx.InvalidURL):
        pass
    raise BadInput(f"PQFARM_URL is {typed!r}, which is not an address like http://127.0.0.1:8000.")
