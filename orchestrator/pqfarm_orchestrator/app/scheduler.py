"""Runs publishing and expiry in a thread each, so that a stalled Redis cannot hold up leases."""

import logging
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from threading import Event, Thread

from pqfarm.model.epoch import EPOCH
from pqfarm_orchestrator.lab.maintenance import retire_the_long_gone
from pqfarm_orchestrator.leaderboard.epochs import queue_for_epoch
from pqfarm_orchestrator.nightly.closing import alert_if_missing, close_if_over
from pqfarm_orchestrator.nightly.settings import NightlySettings
from pqfarm_orchestrator.queue.broker import Broker
from pqfarm_orchestrator.queue.expiry import expire_leases
from pqfarm_orchestrator.queue.publishing import fill_empty_queues
from pqfarm_orchestrator.queue.redis_users import RedisUsers
from pqfarm_orchestrator.queue.stranded import expire_stranded_jobs
from pqfarm_orchestrator.records.retention import Retention, remove_the_expired
from pqfarm_orchestrator.records.uploads import forget_unsubmitted
from pqfarm_orchestrator.settings import Settings
from pqfarm_orchestrator.web.context import Farm
from pqfarm_orchestrator.webhooks.delivery import deliver_due

_log = logging.getLogger(__name__)
_STOP_SECONDS = 1
_TIDY_SECONDS = 3_600


class Scheduler:
    def __init__(self, farm: Farm, settings: Settings) -> None:
        self._farm = farm
        self._broker = Broker(settings.redis_url)
        self._patience = timedelta(hours=settings.board_wait_hours)
        self._nightly = NightlySettings()
        self._retention = Retention()
        period = min(1, farm.lease.total_seconds() / 10)
        self._stopping = Event()
        self._threads = [
            Thread(target=self._repeat, args=task, daemon=True)
            for task in (
                ("publish jobs", self._publish, farm.queue_changed, period),
                ("expire leases", self._expire, self._stopping, period),
                ("give up on boards", self._give_up, self._stopping, 10 * period),
                ("call webhooks", partial(deliver_due, farm.database), self._stopping, 1),
                ("end the night", self._end_night, self._stopping, 3 * period),
                ("keep Redis's users", self._keep_users, self._stopping, 5 * period),
                ("remove what is old", self._tidy, self._stopping, _TIDY_SECONDS),
                ("start the epoch", self._start_epoch, self._stopping, _TIDY_SECONDS),
            )
        ]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._farm.queue_changed.set()
        for thread in self._threads:
            thread.join(_STOP_SECONDS)
        self._broker.close()

    def _publish(self) -> None:
        self._farm.queue_changed.clear()
        with self._farm.database.transaction() as session:
            fill_empty_queues(session, self._broker)

    def _expire(self) -> None:
        with self._farm.database.transaction() as session:
            expired = expire_leases(session, self._farm.lease)
        if expired:
            _log.warning("Leases that ran out: %d.", expired)
            self._farm.queue_changed.set()

    def _give_up(self) -> None:
        with self._farm.database.transaction() as session:
            retire_the_long_gone(session)
            expire_stranded_jobs(session, self._patience)

    def _end_night(self) -> None:
        with self._farm.database.transaction() as session:
            close_if_over(session, self._nightly)
            alert_if_missing(session, self._nightly)

    def _tidy(self) -> None:
        with self._farm.database.transaction() as session:
            forget_unsubmitted(session)
        with self._farm.database.transaction() as session:
            remove_the_expired(session, self._retention)

    def _keep_users(self) -> None:
        with self._farm.database.transaction() as session:
            RedisUsers(self._farm.redis_url).keep_in_step(session)

    def _start_epoch(self) -> None:
        with self._farm.database.transaction() as session:
            if queued := queue_for_epoch(session, EPOCH):
                _log.info("Ranked entries queued again for epoch %d: %d.", EPOCH, queued)

    def _repeat(self, purpose: str, step: Callable[[], None], wake: Event, period: float) -> None:
        failing = False
        while not self._stopping.is_set():
            try:
                step()
                failing = False
            except Exception as error:  # Whatever is down may come back, so the loop must live.
                if not failing:
                    _log.warning("Cannot %s, and will keep trying: %r", purpose, error)
                failing = True
            wake.wait(period)
