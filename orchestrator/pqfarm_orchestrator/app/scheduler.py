"""Runs the periodic duties in a thread each, so that a stalled Redis cannot hold up leases."""

import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import timedelta
from functools import partial
from threading import Event, Thread

from fastapi import FastAPI
from sqlalchemy.orm import Session

from pqfarm.model.epoch import EPOCH
from pqfarm_orchestrator.lab.maintenance import retire_the_long_gone
from pqfarm_orchestrator.leaderboard.remeasuring import queue_for_epoch
from pqfarm_orchestrator.nightly.closing import alert_if_missing, close_if_over
from pqfarm_orchestrator.nightly.settings import NightlySettings
from pqfarm_orchestrator.nightly.spare_time import forget_old_soaks, queue_soaks
from pqfarm_orchestrator.queue.broker import Broker, fill_empty_queues
from pqfarm_orchestrator.queue.expiry import expire_leases, expire_stranded_jobs
from pqfarm_orchestrator.queue.inspections import forget_old_inspections, give_up_on_the_stranded
from pqfarm_orchestrator.queue.redis_users import sync_redis_users
from pqfarm_orchestrator.records.artifacts import remove_the_expired
from pqfarm_orchestrator.records.sources import forget_unsubmitted
from pqfarm_orchestrator.settings import Retention, Settings
from pqfarm_orchestrator.web.context import Farm
from pqfarm_orchestrator.webhooks.outbox import deliver_due

_log = logging.getLogger(__name__)
_STOP_SECONDS = 1
_TIDY_SECONDS = 3_600


class Scheduler:
    def __init__(self, farm: Farm, settings: Settings) -> None:
        self._farm, self._broker, self._stopping = farm, Broker(settings.redis_url), Event()
        patience, nightly = timedelta(hours=settings.board_wait_hours), NightlySettings()
        tick = min(1, farm.lease.total_seconds() / 10)
        give_up = (
            retire_the_long_gone,
            partial(expire_stranded_jobs, patience=patience),
            give_up_on_the_stranded,
        )
        end_night = (
            partial(close_if_over, settings=nightly),
            partial(alert_if_missing, settings=nightly),
        )
        soak = partial(queue_soaks, settings=nightly)
        sync_users = partial(sync_redis_users, redis_url=settings.redis_url)
        expire_old = partial(remove_the_expired, retention=Retention())
        forget = forget_old_inspections, forget_unsubmitted
        self._threads = [
            Thread(target=self._repeat, args=duty, daemon=True)
            for duty in (
                ("publish jobs", tick, self._publish, farm.queue_changed),
                ("expire leases", tick, self._expire),
                ("give up on boards", 10 * tick, partial(self._commit, *give_up)),
                ("call webhooks", 1, partial(deliver_due, farm.database)),
                ("end the night", 3 * tick, partial(self._commit, *end_night)),
                ("use the night's spare time", 3 * tick, partial(self._commit, soak)),
                ("remove old soaks", _TIDY_SECONDS, partial(self._commit, forget_old_soaks)),
                ("keep Redis's users", 5 * tick, partial(self._commit, sync_users)),
                ("remove unused sources", _TIDY_SECONDS, partial(self._commit, *forget)),
                ("remove what is old", _TIDY_SECONDS, partial(self._commit, expire_old)),
                ("start the epoch", _TIDY_SECONDS, partial(self._commit, _start_epoch)),
            )
        ]

    @asynccontextmanager
    async def running(self, _: FastAPI) -> AsyncIterator[None]:
        for thread in self._threads:
            thread.start()
        yield
        self._stopping.set()
        self._farm.queue_changed.set()
        for thread in self._threads:
            thread.join(_STOP_SECONDS)
        self._broker.close()
        self._farm.database.close()

    def _commit(self, *steps: Callable[[Session], object]) -> None:
        with self._farm.database.transaction() as session:
            for step in steps:
                step(session)

    def _publish(self) -> None:
        self._farm.queue_changed.clear()
        self._commit(partial(fill_empty_queues, broker=self._broker))

    def _expire(self) -> None:
        with self._farm.database.transaction() as session:
            expired = expire_leases(session, self._farm.lease)
        if expired:
            _log.warning("Leases that ran out: %d.", expired)
            self._farm.queue_changed.set()

    def _repeat(
        self, purpose: str, period: float, step: Callable[[], None], wake: Event | None = None
    ) -> None:
        failing = False
        while not self._stopping.is_set():
            try:
                step()
                failing = False
            except Exception as error:  # Whatever is down may come back, so the loop must live.
                if not failing:
                    _log.warning("Cannot %s, and will keep trying: %r", purpose, error)
                failing = True
            (wake or self._stopping).wait(period)


def _start_epoch(session: Session) -> None:
    if queued := queue_for_epoch(session, EPOCH):
        _log.info("Ranked entries queued again for epoch %d: %d.", EPOCH, queued)
