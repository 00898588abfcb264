"""The orchestrator's API, for the commands that use a farm."""

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import Self, TypeVar
from urllib.parse import urlencode, urlsplit

import httpx
from pydantic import ValidationError

from pqfarm.model.attribution import joint_credit, joint_licence
from pqfarm.model.base import Model
from pqfarm.model.errors import BadInput, FarmError
from pqfarm.model.jobs import JobOptions
from pqfarm.model.loaded import LoadedImplementation, OwnReference
from pqfarm.model.sources import SourceTree
from pqfarm.reports.table import Tables
from pqfarm.wire.connection import ApiConnection, Refused
from pqfarm.wire.submissions import (
    API_PREFIX,
    MAX_JOBS_PER_SUBMISSION,
    StoredSource,
    Submission,
    SubmissionRequest,
    SubmittedImplementation,
    SubmittedReference,
)

_Reply = TypeVar("_Reply", bound=Model)


class Missing(BadInput):
    """The farm has no such thing, or none that the caller may see."""


class OverQuota(BadInput):
    """There will be room once some jobs have ended, or some submissions are deleted."""


class Client(ApiConnection):
    @classmethod
    def from_environment(cls) -> Self:
        url, token = _setting("PQFARM_URL", "address"), _setting("PQFARM_TOKEN", "token")
        if not (token.isascii() and token.isprintable()):
            raise BadInput("PQFARM_TOKEN is not a token: it must be one line of ASCII.")
        return cls(_farm_address(url), token)

    @classmethod
    def for_public_reading(cls) -> Self:
        return cls(_farm_address(_setting("PQFARM_URL", "address")), token=None)

    def upload(self, tree: SourceTree) -> StoredSource:
        return self.call("POST", "/sources", StoredSource, tree)

    def upload_implementation(self, selected: LoadedImplementation) -> SubmittedImplementation:
        return SubmittedImplementation(
            scheme=selected.scheme.id,
            kind=None if selected.scheme.is_known else selected.scheme.kind,
            name=selected.name,
            source_hash=None if selected.bundled else self.upload(selected.tree).hash,
            reference=self.upload_reference(selected.reference) if selected.reference else None,
        )

    def upload_reference(self, own: OwnReference) -> SubmittedReference:
        stored = self.upload(own.loaded.tree)
        return SubmittedReference(name=own.loaded.name, source_hash=stored.hash, origin=own.origin)

    def request_for(
        self, selection: Sequence[LoadedImplementation], targets: Sequence[str], options: JobOptions
    ) -> SubmissionRequest:
        """Uploads the sources that it names."""
        if (count := len(selection) * len(targets)) > MAX_JOBS_PER_SUBMISSION:
            raise BadInput(
                f"That makes {count} jobs, and one submission holds {MAX_JOBS_PER_SUBMISSION}. "
                "For a whole checkout, use `pqfarm import`."
            )
        return SubmissionRequest(
            implementations=tuple(map(self.upload_implementation, selection)),
            targets=tuple(targets),
            options=options,
            licence=joint_licence(selected.licence for selected in selection),
            credit=joint_credit(selected.credit for selected in selection),
        )

    def against(
        self, request: SubmissionRequest, references: Sequence[OwnReference | None]
    ) -> SubmissionRequest:
        """With these references, in the order of its implementations."""
        named = tuple(
            one.model_copy(update={"reference": own and self.upload_reference(own)})
            for one, own in zip(request.implementations, references, strict=True)
        )
        return request.model_copy(update={"implementations": named})

    def submit(self, request: SubmissionRequest) -> Submission:
        return self.call("POST", "/submissions", Submission, request)

    def log(self, job_id: int) -> str:
        """Empty while the farm does not answer, since the log is only there to be watched."""
        with suppress(FarmError):
            return self.send("GET", f"/jobs/{job_id}/log", timeout=10).text
        return ""

    def submission(self, submission_id: int) -> Submission:
        return self.call("GET", f"/submissions/{submission_id}", Submission, timeout=10)

    def leaderboard(self, filters: dict[str, str]) -> Tables:
        return self.call("GET", f"/leaderboard?{urlencode(filters)}", Tables)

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
        timeout: float | None = None,
    ) -> _Reply:
        """A refusal is the caller's mistake."""
        try:
            response = self.send(method, path, body, timeout)
            with suppress(ValidationError):
                return reply.from_reply(response.content)
        except Refused as refusal:
            response = refusal.response
            if refusal.reason:
                raise _mistake(response, refusal.reason) from None
        raise FarmError(
            f"{self.url} does not answer as this version of pqfarm does "
            f"(status {response.status_code}). Check PQFARM_URL."
        )


def _mistake(response: httpx.Response, reason: str) -> BadInput:
    match response.status_code:
        case httpx.codes.UNAUTHORIZED | httpx.codes.FORBIDDEN:
            return BadInput(f"The farm refused PQFARM_TOKEN: {reason}")
        case httpx.codes.NOT_FOUND if reason == response.reason_phrase:
            return BadInput(f"Nothing is at {response.url}. Check PQFARM_URL.")
        case httpx.codes.NOT_FOUND:
            return Missing(reason)
        case httpx.codes.TOO_MANY_REQUESTS:
            return OverQuota(reason)
    return BadInput(reason)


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
