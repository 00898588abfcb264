"""Wakes boards through Celery. Redis holds only hints, and may lose any of them."""

from celery import Celery
from kombu import Connection
from sqlalchemy.orm import Session

from pqfarm.wire.broker import BROKER_OPTIONS, RUN_JOB_TASK, broker_url, queue_name
from pqfarm_orchestrator.queue.boards import boards_by_target
from pqfarm_orchestrator.queue.inspections import targets_to_wake
from pqfarm_orchestrator.queue.turns import most_urgent
from pqfarm_orchestrator.storage.database import AdvisoryLock

_NO_JOB = 0
"""In a message that wakes a board for an inspection."""


class Broker:
    def __init__(self, redis_url: str) -> None:
        self._celery = Celery(broker=broker_url(redis_url), set_as_current=False)
        self._celery.conf.broker_transport_options = {**BROKER_OPTIONS, "max_retries": 0}
        self._connection: Connection = self._celery.connection_for_write()

    def ping(self) -> None:
        self._connection.ensure_connection(max_retries=0)

    def waiting(self, target: str) -> int:
        queue = self._celery.amqp.queues[queue_name(target)]
        # The stubs have it return only the name.
        return int(queue(self._connection).queue_declare().message_count)  # type: ignore[union-attr]

    def publish(self, target: str, job_id: int) -> None:
        self._celery.send_task(
            RUN_JOB_TASK,
            args=(job_id,),
            queue=queue_name(target),
            connection=self._connection,
            retry=False,
            ignore_result=True,
        )

    def close(self) -> None:
        self._connection.release()


def fill_empty_queues(session: Session, broker: Broker) -> None:
    """One message a board. Nothing records what was sent: a wiped queue is simply an empty one."""
    AdvisoryLock.PUBLISH.take(session)
    to_inspect = targets_to_wake(session)
    for target, count in boards_by_target(session).items():
        job_ids = most_urgent(session, target, count) or [_NO_JOB] * (target in to_inspect)
        if job_ids and not broker.waiting(target):
            for job_id in job_ids:
                broker.publish(target, job_id)
