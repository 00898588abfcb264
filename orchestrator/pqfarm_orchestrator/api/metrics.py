"""The farm for Prometheus. All comes from the database, so any orchestrator says the same."""

from collections.abc import Iterator
from dataclasses import dataclass

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from pqfarm.wire.lab import BoardState, Health, LabStatus
from pqfarm_orchestrator.lab.status import RECENT, lab_status
from pqfarm_orchestrator.storage.tables.jobs import AttemptRow, JobRow
from pqfarm_orchestrator.web.context import Transaction

router = APIRouter(include_in_schema=False)

_OF_QUEUES = {
    "healthy_boards": "Boards that can take work.",
    "queued": "Jobs that wait.",
    "running": "Jobs that run.",
    "longest_wait_seconds": "How long the oldest queued job has waited.",
    "median_wait_seconds": "The median wait of the jobs that started in the last day.",
}


@router.get("/metrics")
def read_metrics(session: Transaction) -> Response:
    return Response(generate_latest(_Snapshot(session)), media_type=CONTENT_TYPE_PLAIN_0_0_4)


@dataclass
class _Snapshot(Collector):
    session: Session

    def collect(self) -> Iterator[Metric]:
        status = lab_status(self.session, viewer=None)
        yield from _of_queues(status)
        yield from _of_boards(status)
        yield _of_attempts(self.session)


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
