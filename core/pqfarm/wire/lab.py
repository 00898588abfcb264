"""What agents report of their boards, and what the farm shows of them."""

import re
from datetime import datetime
from enum import StrEnum
from functools import cache
from importlib.metadata import version
from uuid import UUID

from pydantic import Field

from pqfarm.model.base import Model, Slug
from pqfarm.model.epoch import EPOCH
from pqfarm.model.results import Count
from pqfarm.wire.leases import BoardIdentity
from pqfarm.wire.submissions import RowId

VERSION_HEADER = "Pqfarm-Version"
MAX_NOTE = 2_000
MAX_CHECKS_A_REPORT = 20


@cache
def own_version() -> str:
    return f"{version('pqfarm')}, epoch {EPOCH}"


def compatible(one: str, other: str) -> bool:
    """Only the patch number may differ: the epoch decides what a figure means."""
    return re.sub(r"^(\d+\.\d+)[^,]*", r"\1", one) == re.sub(r"^(\d+\.\d+)[^,]*", r"\1", other)


class Health(StrEnum):
    UNKNOWN = "unknown"
    """It is being checked."""
    GOOD = "good"
    RECOVERING = "recovering"
    QUARANTINED = "quarantined"


class BoardState(StrEnum):
    IDLE = "idle"
    RUNNING = "running"
    DRAINING = "draining"
    DRAINED = "drained"
    OFFLINE = "offline"


class Cause(StrEnum):
    START = "start"
    DAILY = "daily"
    FAULT = "fault"
    ADMIN = "admin"
    RETRY = "retry"
    """Of a board in quarantine."""


class RecoveryStep(StrEnum):
    """What was done to a board before a check."""

    NONE = "none"
    RESET = "reset"
    CONNECT_UNDER_RESET = "connect-under-reset"
    POWER_CYCLE = "power-cycle"


class HealthCheck(Model):
    """One run of the known image."""

    id: UUID
    """So that a check that is reported twice is kept once."""
    cause: Cause
    step: RecoveryStep
    passed: bool
    cycles: Count | None = None
    message: str = Field(default="", max_length=MAX_NOTE)


class BoardReport(BoardIdentity):
    health: Health = Health.UNKNOWN
    checks: tuple[HealthCheck, ...] = Field(default=(), max_length=MAX_CHECKS_A_REPORT)
    """Those since the last report, oldest first."""
    leaving: bool = False
    """The worker has stopped. The board is offline, and keeps the health that it had."""


class BoardReportReply(Model):
    drained: bool
    checks_asked: Count
    """Rises each time that an admin wants the board checked."""
    report_seconds: float
    """When to report again."""


class BoardStatus(Model):
    id: RowId
    agent: str
    name: Slug
    target: Slug
    version: str | None
    state: BoardState
    health: Health
    drained: bool
    seen_at: datetime
    job_id: RowId | None
    """Of the job that it runs, if the viewer may see it."""
    note: str | None
    """Why its last check failed. Only admins see it."""


class QueueStatus(Model):
    target: Slug
    healthy_boards: Count
    queued: Count
    running: Count
    longest_wait_seconds: float | None
    """Of the jobs that are queued now."""
    median_wait_seconds: float | None
    """Of the jobs that started in the last day."""


class LabStatus(Model):
    boards: tuple[BoardStatus, ...]
    queues: tuple[QueueStatus, ...]
