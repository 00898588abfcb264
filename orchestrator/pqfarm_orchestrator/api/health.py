"""Whether the orchestrator is alive, whether it can do its work, and how that work is going."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from kombu.exceptions import OperationalError
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from redis import RedisError
from sqlalchemy import func, select, text
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session

from pqfarm.wire.lab import BoardState, Health, LabStatus
from pqfarm_orchestrator.lab.status import RECENT, lab_status
from pqfarm_orchestrator.queue.broker import Broker
from pqfarm_orchestrator.storage.migrate import newest_revision
from pqfarm_orchestrator.storage.tables.jobs import AttemptRow, JobRow
from pqfarm_orchestrator.web.context import Farm, ThisFarm, Transaction

router = APIRouter(tags=["Farm"])
probes = APIRouter(include_in_schema=False, default_response_class=PlainTextResponse)


@router.get("/health", response_class=PlainTextResponse)
def check_health(session: Transaction) -> str:
    """Answers `ok` while the database does."""
    session.execute(select(1))
    return "ok"


@probes.get("/healthz")
async def check_alive() -> str:
    """It asks nothing of other services, since restarting this one would not mend them."""
    return "ok"


@probes.get("/readyz")
def check_ready(farm: ThisFarm) -> PlainTextResponse:
    problems = [problem for problem in (_database_problem(farm), _redis_problem(farm)) if problem]
    return PlainTextResponse(" ".join(problems) or "ok", 503 if problems else 200)


def _database_problem(farm: Farm) -> str | None:
    try:
        with farm.database.transaction() as session:
            revision = session.scalar(text("SELECT version_num FROM alembic_version"))
    except SQLAlchemyError:
        return "The database does not answer, or has never been migrated."
    if revision != newest_revision():
        return f"The database is at revision {revision}, and this pqfarm needs {newest_revision()}."
    return None


def _redis_problem(farm: Farm) -> str | None:
    try:
        with closing(Broker(farm.redis_url)) as broker:
            broker.ping()
    except (OperationalError, RedisError, OSError):
        return "Redis does not answer."
    return None


_OF_QUEUES = {
    "healthy_boards": "Boards that can take work.",
    "queued": "Jobs that wait.",
    "running": "Jobs that run.",
    "longest_wait_seconds": "How long the oldest queued job has waited.",
    "median_wait_seconds": "The median wait of the jobs that started in the last day.",
}


@probes.get("/metrics")
def read_metrics(session: Transaction) -> Response:
    """For Prometheus. All comes from the database, so any orchestrator says the same."""
    status = lab_status(session, viewer=None)
    snapshot = _Snapshot([*_of_queues(status), *_of_boards(status), _of_attempts(session)])
    return Response(generate_latest(snapshot), media_type=CONTENT_TYPE_PLAIN_0_0_4)


@dataclass
class _Snapshot(Collector):
    metrics: list[Metric]

    def collect(self) -> list[Metric]:
        return self.metrics


def _of_queues(status: LabStatus) -> Iterator[Metric]:
    for field, meaning in _OF_QUEUES.items():
        gauge = GaugeMetricFamily(f"pqfarm_target_{field}", meaning, labels=["target"])
        for queue in status.queues:
            gauge.add_metric([queue.target], getattr(queue, field) or 0)
        yield gauge


def _of_boards(status: LabStatus) -> Iterator[Metric]:
    for field, choices in (("state", BoardState), ("health", Health)):
        gauge = GaugeMetricFamily(
            f"pqfarm_board_{field}",
            f"1 for the {field} that a board has, and 0 for the others.",
            labels=["agent", "board", "target", field],
        )
        for board in status.boards:
            for choice in choices:
                labels = [board.agent, board.name, board.target, choice]
                gauge.add_metric(labels, getattr(board, field) is choice)
        yield gauge


def _of_attempts(session: Session) -> Metric:
    gauge = GaugeMetricFamily(
        "pqfarm_recent_attempts",
        "Attempts that started in the last day, by how they ended.",
        labels=["target", "outcome"],
    )
    for target, outcome, count in session.execute(
        select(JobRow.target, AttemptRow.outcome, func.count())
        .join(JobRow, JobRow.id == AttemptRow.job_id)
        .where(AttemptRow.started_at > func.now() - RECENT, AttemptRow.outcome.is_not(None))
        .group_by(JobRow.target, AttemptRow.outcome)
    ):
        gauge.add_metric([target, str(outcome)], count)
    return gauge
