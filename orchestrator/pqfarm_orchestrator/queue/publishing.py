"""Wakes boards for the jobs that wait, with no more messages than they can use."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from pqfarm_orchestrator.queue.boards import boards_by_target
from pqfarm_orchestrator.queue.broker import Broker
from pqfarm_orchestrator.queue.turns import most_urgent
from pqfarm_orchestrator.storage.database import AdvisoryLock


def fill_empty_queues(session: Session, broker: Broker) -> None:
    """Nothing records what was sent: a wiped queue is simply an empty one."""
    session.execute(select(func.pg_advisory_xact_lock(AdvisoryLock.PUBLISH.value)))
    for target, count in boards_by_target(session).items():
        job_ids = most_urgent(session, target, count)
        if job_ids and not broker.waiting(target):
            for job_id in job_ids:
                broker.publish(target, job_id)
