"""Real workers that replay a recording in place of the pipeline.

    python -m bench.lab.replaying_agents RECORDING SECONDS NAME...

PQFARM_TOKEN has a token for each name. The workers are forked, which makes fifty quick to start.
"""

import os
import sys
from collections.abc import Iterator
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from uuid import uuid4

from bench.lab.recording import Recording
from bench.rig.jobs import BOARD
from pqfarm.wire.lab import Cause, HealthCheck, RecoveryStep
from pqfarm.wire.leases import BoardIdentity
from pqfarm.wire.logs import start_logging
from pqfarm_agents.worker.consumer import serve_board
from pqfarm_agents.worker.settings import read_settings


def _no_board_to_check(cause: Cause) -> Iterator[HealthCheck]:
    yield HealthCheck(id=uuid4(), cause=cause, step=RecoveryStep.NONE, passed=True)


def _serve(recording: Recording, seconds: float, name: str, token: str) -> None:
    os.environ["PQFARM_TOKEN"] = token
    start_logging("pqfarm_agents", name)
    board = BoardIdentity(name=name, target=BOARD)
    serve_board(board, partial(recording.replay, seconds), _no_board_to_check, read_settings())


def main(path: str, seconds: str, *names: str) -> None:
    recording = Recording.model_validate_json(Path(path).read_bytes())
    for name, token in zip(names, os.environ["PQFARM_TOKEN"].split(), strict=True):
        arguments = recording, float(seconds), name, token
        get_context("fork").Process(target=_serve, args=arguments).start()


if __name__ == "__main__":
    main(*sys.argv[1:])
