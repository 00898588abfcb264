"""What clients and agents exchange with the orchestrator over HTTP, and through Redis."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated
from uuid import UUID

from pydantic import AfterValidator, Field, StringConstraints

from pqfarm.catalogue.targets import find_target
from pqfarm.model.attribution import MAX_CREDIT, MAX_LICENCE, require_spdx
from pqfarm.model.base import Model, Sha256, Slug
from pqfarm.model.emptiable import OR_EMPTY
from pqfarm.model.findings import FindingKind
from pqfarm.model.implementations import ImplementationName
from pqfarm.model.jobs import JobOptions, JobSpec
from pqfarm.model.results import Count, Finding, JobResult, Report, Stage, Verdict
from pqfarm.model.schemes import Kind
from pqfarm.reports.builds import with_best_builds

API_PREFIX = "/api/v1"
LOW_PRIORITY = -10
"""The priority of the farm's own jobs, which wait for people's."""
RUN_JOB_TASK = "pqfarm.run_job"
"""The one Celery task. It wakes a board, with the id of a job that waits."""
BROKER_OPTIONS = {
    "ack_emulation": False,  # Leases bring a lost job back; redelivery would only repeat it.
    "socket_timeout": 10,
    "socket_connect_timeout": 5,
    "socket_keepalive": True,
}

MAX_JOBS_PER_SUBMISSION = 1_000
MAX_LOG_CHUNK = 64_000
"""In characters, as are all offsets into a log."""
MAX_LOG = 2_000_000
MAX_ARTIFACT_BYTES = 32 * 2**20
"""For all of a job's programs together."""

RowId = Annotated[int, Field(ge=1, lt=2**63)]
_ONE_LINE = StringConstraints(strip_whitespace=True, pattern=r"^[^\x00-\x1f\x7f]+$")
Licence = Annotated[str, _ONE_LINE, Field(max_length=MAX_LICENCE), AfterValidator(require_spdx)]
"""As it is entered. What is stored may be free text, so a reply has a plain `str`."""
Credit = Annotated[str, _ONE_LINE, Field(max_length=MAX_CREDIT)]


def queue_name(target: str) -> str:
    return f"pqfarm.{target}"


def broker_url(redis_url: str) -> str:
    """Celery has its own name for a Unix socket, and checks no certificate unless told to."""
    url = redis_url.strip().replace("unix://", "redis+socket://", 1)
    if url.startswith("rediss://") and "ssl_cert_reqs=" not in url:
        return f"{url}{'&' if '?' in url else '?'}ssl_cert_reqs=required&ssl_check_hostname=true"
    return url


def error_result(spec: JobSpec, kind: FindingKind, message: str) -> JobResult:
    """For a job that ends without the pipeline having had its say."""
    return JobResult(
        scheme=spec.scheme.id,
        implementation=spec.implementation.name,
        source_hash=spec.implementation.source_hash,
        target=spec.target,
        source=find_target(spec.target).source,
        effort=spec.options.effort,
        verdict=Verdict.ERROR,
        findings=(Finding(kind=kind, message=message),),
        build_name=spec.options.build,
    )


class BrokerAccess(Model):
    redis_url: str


class Problem(Model):
    """The body of every refusal."""

    detail: str


class StoredSource(Model):
    hash: Sha256


class SubmittedImplementation(Model):
    scheme: Slug
    name: ImplementationName
    source_hash: Sha256 | None = None
    """Of sources uploaded before. Without it, `name` is one of the farm's bundled ones."""
    kind: Kind | None = None
    """Given only to name a scheme that the farm does not know."""
    path: str | None = Field(default=None, pattern=r"^[^\x00-\x1f\x7f]+$", max_length=1_024)
    """In a project: of its folder in the repository, `.` for the top. A path keeps one name."""
    name_is_stated: bool = False
    """By its author, and not taken from a folder. It then tells it from others at its path."""


class SubmissionRequest(Model):
    """It fans out into one job for each implementation on each target."""

    implementations: tuple[SubmittedImplementation, ...] = Field(
        min_length=1, max_length=MAX_JOBS_PER_SUBMISSION
    )
    targets: tuple[Slug, ...] = Field(min_length=1, max_length=50)
    options: JobOptions = JobOptions()
    sweep: bool = False
    """Whether each job becomes one for each build that suits its language and its target."""
    priority: int = Field(default=0, ge=-100, le=0)
    """Lower for work that should give way to people's."""
    licence: Licence | None = None
    credit: Credit | None = None
    """Who wrote the code, if that is not just the submitter."""


class JobState(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"


class Job(Model):
    id: RowId
    submission_id: RowId
    scheme: Slug
    implementation: ImplementationName
    target: Slug
    state: JobState
    place_in_queue: int | None = None
    """While it is queued. The next job of its target has place 1."""
    obstacle: str | None = None
    """While it is queued, and no board of its target can take work: why not."""
    attempts: int
    stages: dict[Stage, Verdict]
    """Those that have ended so far."""
    running_stage: Stage | None
    result: JobResult | None
    """Present exactly when the job is done. A cancelled job's verdict is `error`."""


class Submission(Model):
    id: RowId
    owner: str
    licence: str | None
    credit: str | None
    created_at: datetime
    published_at: datetime | None
    """Until then, only its owner and the admins can see it."""
    jobs: tuple[Job, ...]

    @property
    def done(self) -> bool:
        return all(job.state is JobState.DONE for job in self.jobs)

    def report(self) -> Report:
        return with_best_builds(Report.of(job.result for job in self.jobs if job.result))


class SubmissionSummary(Model):
    id: RowId
    owner: str
    created_at: datetime
    published_at: datetime | None
    implementations: tuple[str, ...]
    jobs: dict[str, int]
    """How many have each verdict, or each state while they have none."""


class Publication(Model):
    """The terms on which everyone may see a submission, its sources included."""

    licence: Licence
    credit: Annotated[Credit, OR_EMPTY] | None = None
    """Empty for none. If it is left out, it stays as it is."""


class Artifact(Model):
    name: Slug
    size: Count


class Artifacts(Model):
    files: dict[Slug, bytes] = Field(max_length=32)


class BoardIdentity(Model):
    name: Slug
    target: Slug
    cpu_flags: tuple[Slug, ...] = Field(default=(), max_length=1_000)
    """Of a host, as /proc/cpuinfo names them."""


class ClaimRequest(Model):
    board: BoardIdentity
    nonce: UUID
    """Sent again unchanged when a reply is lost, to get the same lease and not a refusal."""


class Lease(Model):
    job_id: RowId
    fence: RowId
    """Rises with each claim of a job. Only the newest is listened to."""
    seconds: float
    spec: JobSpec


class Heartbeat(Model):
    stages: dict[Stage, Verdict] = {}
    running_stage: Stage | None = None
    log_offset: Count = 0
    """Where `log` starts in the attempt's log, so that text sent twice is kept once."""
    log: str = Field(default="", max_length=MAX_LOG_CHUNK)


class HeartbeatReply(Model):
    carry_on: bool
    """False once the job is cancelled or the lease is lost."""


class ResultReceipt(Model):
    accepted: bool
    """False if the lease was lost first. Sending a result again gives the same answer."""
