"""The agent's side of the orchestrator's API."""

import logging
import time
from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

import httpx

from pqfarm.model.base import Model
from pqfarm.model.errors import FarmError
from pqfarm.model.results import JobResult
from pqfarm.model.sources import SourceTree
from pqfarm.wire.broker import BrokerAccess
from pqfarm.wire.lab import VERSION_HEADER, BoardReport, BoardReportReply, own_version
from pqfarm.wire.leases import (
    Artifacts,
    BoardIdentity,
    ClaimRequest,
    Heartbeat,
    HeartbeatReply,
    Lease,
    ResultReceipt,
)
from pqfarm.wire.submissions import API_PREFIX, Problem
from pqfarm_agents.worker.settings import WorkerSettings

T = TypeVar("T")

_log = logging.getLogger(__name__)
_REQUEST_SECONDS = 10
_LONGEST_OUTAGE_SECONDS = 3_600
_FIRST_PAUSE_SECONDS = 0.25
_LONGEST_PAUSE_SECONDS = 5
_MOST_BREAKDOWNS = 5


class Unreachable(FarmError):
    """No answer, or none that settles the matter. Every call may be repeated."""


class BrokeDown(Unreachable):
    """The farm is up, but met a bug of its own, which the same call is likely to meet again."""

    def __init__(self, response: httpx.Response) -> None:
        super().__init__(f"{response.url} answered {response.status_code}.")
        self.response = response


class Refused(FarmError):
    def __init__(self, response: httpx.Response) -> None:
        try:
            super().__init__(Problem.from_reply(response.content).detail)
        except ValueError:
            super().__init__(f"{response.url} answered {response.status_code}.")
        self.status = response.status_code

    @property
    def is_final(self) -> bool:
        """The farm will not have this agent's token, or its version."""
        return self.status in (httpx.codes.UNAUTHORIZED, httpx.codes.PRECONDITION_FAILED)


class Orchestrator:
    def __init__(self, settings: WorkerSettings) -> None:
        self._settings = settings

    def report(self, report: BoardReport) -> BoardReportReply:
        return BoardReportReply.from_reply(self._request("POST", "/boards", report))

    def broker(self, board: BoardIdentity) -> str:
        reply = self._request("POST", "/boards/broker", board)
        return BrokerAccess.from_reply(reply).redis_url

    def claim(self, request: ClaimRequest) -> Lease | None:
        reply = self._request("POST", "/claims", request)
        return None if reply == b"null" else Lease.from_reply(reply)

    def source(self, lease: Lease, source_hash: str) -> SourceTree:
        reply = self._request("GET", _below(lease, f"sources/{source_hash}"))
        tree = SourceTree.from_reply(reply)
        if tree.hash != source_hash:
            raise FarmError(f"The sources sent as {source_hash} have the hash {tree.hash}.")
        return tree

    def heartbeat(self, lease: Lease, beat: Heartbeat) -> HeartbeatReply:
        reply = self._request("POST", _below(lease, "heartbeat"), beat)
        return HeartbeatReply.from_reply(reply)

    def keep(self, lease: Lease, artifacts: Artifacts) -> None:
        self._request("POST", _below(lease, "artifacts"), artifacts)

    def finish(self, lease: Lease, result: JobResult) -> ResultReceipt:
        reply = self._request("POST", _below(lease, "result"), result)
        return ResultReceipt.from_reply(reply)

    def release(self, lease: Lease) -> None:
        self._request("POST", _below(lease, "release"))

    def close(self) -> None:
        self._http.close()

    @cached_property
    def _http(self) -> httpx.Client:
        """Opened at first use, so that a forked process has connections of its own."""
        return httpx.Client(
            base_url=str(self._settings.url).rstrip("/") + API_PREFIX,
            headers={
                "Authorization": f"Bearer {self._settings.token}",
                "Content-Type": "application/json",
                VERSION_HEADER: own_version(),
            },
            timeout=_REQUEST_SECONDS,
        )

    def _request(self, method: str, path: str, body: Model | None = None) -> bytes:
        content = body.model_dump_json() if body else None
        try:
            response = self._http.request(method, path, content=content)
        except httpx.TransportError as error:
            raise Unreachable(f"Cannot reach {self._settings.url}: {error}.") from None
        if response.status_code == httpx.codes.INTERNAL_SERVER_ERROR:
            raise BrokeDown(response)
        if response.is_server_error or response.status_code == httpx.codes.TOO_MANY_REQUESTS:
            raise Unreachable(f"{self._settings.url} answered {response.status_code}.")
        if not response.is_success:
            raise Refused(response)
        return response.content


def through_outages(call: Callable[[], T], give_up: Callable[[], bool] = lambda: False) -> T:
    """Waits out an outage. A call on which the farm keeps breaking down counts as refused."""
    deadline = time.monotonic() + _LONGEST_OUTAGE_SECONDS
    pause, breakdowns = _FIRST_PAUSE_SECONDS, 0
    while True:
        try:
            return call()
        except Unreachable as error:
            if isinstance(error, BrokeDown) and (breakdowns := breakdowns + 1) == _MOST_BREAKDOWNS:
                raise Refused(error.response) from None
            if give_up() or time.monotonic() > deadline:
                raise
            if pause == _FIRST_PAUSE_SECONDS:
                _log.warning("%s Trying again.", error)
        _wait(pause, give_up)
        pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)


def _wait(seconds: float, give_up: Callable[[], bool]) -> None:
    """In short steps, so that a long pause does not hold up a shutdown."""
    end = time.monotonic() + seconds
    while time.monotonic() < end and not give_up():
        time.sleep(_FIRST_PAUSE_SECONDS)


def _below(lease: Lease, path: str) -> str:
    return f"/jobs/{lease.job_id}/attempts/{lease.fence}/{path}"
