"""The scheduler: Celery beat, and a worker for its one task.

Beat's own memory of its last run is lost with a container, and two beats know nothing of each
other. So it asks often whether a night is due, and PostgreSQL holds the answer.
"""

import logging
from pathlib import Path
from threading import Thread
from typing import Any

from celery import Celery
from celery.beat import Scheduler, Service

from pqfarm.wire.broker import BROKER_OPTIONS, broker_url
from pqfarm_orchestrator.nightly.settings import NightlySettings
from pqfarm_orchestrator.nightly.starting import due_night, start_night
from pqfarm_orchestrator.settings import Settings
from pqfarm_orchestrator.storage.database import Database

_TASK = "pqfarm.start_due_night"
_QUEUE = "pqfarm-scheduler"
_EVERY_SECONDS = 10
_log = logging.getLogger(__name__)


def run_scheduler(settings: Settings, nightly: NightlySettings, heartbeat: Path | None) -> None:
    database = Database(settings.database_url)
    celery = Celery(broker=broker_url(settings.redis_url))
    celery.conf.update(
        beat_schedule={_TASK: {"task": _TASK, "schedule": _EVERY_SECONDS}},
        broker_connection_max_retries=None,
        broker_transport_options=BROKER_OPTIONS,
        task_default_queue=_QUEUE,
        task_ignore_result=True,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
    )

    @celery.task(name=_TASK, expires=6 * _EVERY_SECONDS)
    def start_due_night() -> None:
        with database.transaction() as session:
            due = due_night(session, nightly)
            if due and (night_id := start_night(session, nightly, due)):
                _log.info("Night %d starts.", night_id)
        if heartbeat:
            heartbeat.touch()

    logging.getLogger("celery").setLevel(logging.WARNING)
    # This scheduler, unlike the default one, writes no file.
    Thread(target=Service(celery, scheduler_cls=Scheduler).start, daemon=True).start()
    quiet: dict[str, Any] = {
        "without_gossip": True,
        "without_mingle": True,
        "without_heartbeat": True,
    }
    celery.Worker(pool="solo", concurrency=1, quiet=True, redirect_stdouts=False, **quiet).start()
