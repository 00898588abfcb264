"""A real worker whose pipeline does what the implementation's name says."""

import signal
import subprocess
import sys
import time
from pathlib import Path
from uuid import uuid4

from celery.signals import worker_ready, worker_shutting_down

from pqfarm.model.results import Stage
from pqfarm.wire.lab import HealthCheck
from pqfarm.wire.leases import BoardIdentity
from pqfarm.wire.logs import start_logging
from pqfarm_agents.worker.consumer import serve_board
from pqfarm_agents.worker.settings import WorkerSettings
from tests.support.samples import failing_result, passing_result


def pipeline(spec, sources, progress):
    name = spec.implementation.name
    progress.stage_started(Stage.BUILD)
    if name == "crash":
        raise RuntimeError("a planted bug")
    if name == "unplug":
        Path(sys.argv[2]).touch()
        return failing_result(spec, "The probe is gone.", "error")
    if name == "mislabel":
        return passing_result(spec, source="silicon")
    if name == "chatter":
        progress.log("\udcff" + "x" * 3_000_000)
    if name == "wait":
        gate = Path(sources[spec.implementation.source_hash].files["gate"].decode())
        child = subprocess.Popen(["sleep", "20"])
        try:
            progress.log(f"child {child.pid}")
            while not gate.exists() and child.poll() is None:
                time.sleep(0.02)
        finally:
            child.kill()
            child.wait()
    progress.log("finished")
    return passing_result(spec)


def examine(cause):
    """The board is bad for as long as the file that its second argument names is there."""
    healthy = not any(Path(name).exists() for name in sys.argv[2:])
    message = "" if healthy else "It is unplugged."
    yield HealthCheck(id=uuid4(), cause=cause, step="none", passed=healthy, message=message)


def repeat_the_first_sigterm():
    """Celery calls this method inside its handler of the signal, with a lock held."""

    def repeat():
        del worker_shutting_down._clear_dead_receivers
        signal.raise_signal(signal.SIGTERM)

    assert worker_shutting_down._clear_dead_receivers  # Or the test would prove nothing.
    worker_ready.connect(
        lambda **_: setattr(worker_shutting_down, "_clear_dead_receivers", repeat), weak=False
    )


if __name__ == "__main__":
    if sys.argv[1] == "signalled-twice":
        repeat_the_first_sigterm()
    start_logging("pqfarm_agents", sys.argv[1])
    board = BoardIdentity(name=sys.argv[1], target="x86-64")
    sys.exit(serve_board(board, pipeline, examine, WorkerSettings()))
