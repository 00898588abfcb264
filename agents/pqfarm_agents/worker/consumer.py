"""Waits on the target's queue, and claims one job for each message."""

import logging
import socket
from contextlib import suppress
from functools import partial

from celery import Celery, bootsteps, signals
from celery.worker import state

from pqfarm.model.errors import BadInput, FarmError
from pqfarm.wire.broker import BROKER_OPTIONS, RUN_JOB_TASK, broker_url, queue_name
from pqfarm.wire.connection import Refused, through_outages
from pqfarm.wire.lab import BoardReport, BoardReportReply
from pqfarm.wire.leases import BoardIdentity
from pqfarm_agents.worker.attempts import JobRunner, Pipeline
from pqfarm_agents.worker.client import Orchestrator
from pqfarm_agents.worker.inspections import Inspect
from pqfarm_agents.worker.interruption import Shutdown
from pqfarm_agents.worker.settings import WorkerSettings
from pqfarm_agents.worker.upkeep import Examination, Upkeep

_log = logging.getLogger(__name__)

_CELERY_SETTINGS = {
    "accept_content": ["json"],
    # A message is only a hint. The lease in PostgreSQL sees to it that a job is not lost.
    "task_acks_late": False,
    "task_ignore_result": True,
    # Or else a busy board would sit on a job that an idle one could run.
    "worker_prefetch_multiplier": 1,
    "worker_disable_prefetch": True,
    "worker_enable_remote_control": False,
    "worker_proc_alive_timeout": 60,  # A loaded host may be slow to start the child.
    "broker_connection_retry_on_startup": True,
    "broker_connection_max_retries": None,
    "broker_transport_options": BROKER_OPTIONS,
}


def serve_board(
    board: BoardIdentity,
    pipeline: Pipeline,
    examine: Examination,
    settings: WorkerSettings,
    inspect: Inspect | None = None,
) -> int:
    """Runs until SIGTERM or SIGINT, and returns the exit status."""
    reply, redis_url = _announce(board, settings)
    shutdown = Shutdown()
    orchestrator = Orchestrator(settings)
    upkeep = Upkeep(board, examine, orchestrator, reply, shutdown)
    runner = JobRunner(board, pipeline, orchestrator, shutdown, upkeep, inspect)
    celery = Celery("pqfarm", broker=broker_url(redis_url))
    celery.conf.update(_CELERY_SETTINGS)

    @celery.task(name=RUN_JOB_TASK)
    def run_job(_job_id: int) -> None:
        runner.attempt()

    signals.setup_logging.connect(lambda **_: None, weak=False)  # Tells Celery to leave it be.
    signals.worker_process_init.connect(lambda **_: upkeep.start(), weak=False)
    signals.worker_ready.connect(lambda **_: _log.info("%s is ready.", board.name), weak=False)

    # Not the signal `worker_shutting_down`: with a receiver, Celery takes a lock inside its
    # handler of SIGTERM, and a second SIGTERM then waits for that lock for ever.
    class InterruptTheJob(bootsteps.StartStopStep):
        def close(self, parent: object) -> None:
            """Celery closes every step before it waits for the running task."""
            shutdown.request()

    celery.steps["worker"].add(InterruptTheJob)
    worker = celery.Worker(
        hostname=f"{board.name}@{socket.gethostname()}",
        queues=[queue_name(board.target)],
        pool_cls="prefork",
        concurrency=1,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
        quiet=True,
    )
    worker.start()
    if shutdown.was_turned_away():
        return 2
    with suppress(FarmError), Orchestrator(settings) as farm:
        farm.report(BoardReport(**board.model_dump(), leaving=True))
    was_signalled = state.should_stop is not None or state.should_terminate is not None
    return 0 if was_signalled or not worker.exitcode else 3


def _announce(board: BoardIdentity, settings: WorkerSettings) -> tuple[BoardReportReply, str]:
    """Returns the farm's reply, and the way to Redis."""
    try:
        with Orchestrator(settings) as orchestrator:
            report = BoardReport(**board.model_dump())
            reply = through_outages(partial(orchestrator.report, report))
            grant = partial(orchestrator.broker, board)
            return reply, settings.redis_url or through_outages(grant)
    except Refused as refusal:
        raise BadInput(f"The farm refused board {board.name}: {refusal}") from None
