"""`python -m pqfarm_agents.worker`: serve one board."""

import os
import signal
import sys
from functools import partial

import typer
from pydantic import ValidationError

from pqfarm.catalogue.targets import find_target
from pqfarm.model.base import describe_invalid
from pqfarm.model.boards import Board
from pqfarm.model.errors import BadInput, FarmError
from pqfarm.wire.leases import BoardIdentity
from pqfarm.wire.logs import start_logging
from pqfarm_agents.pipeline.job import run_job
from pqfarm_agents.system import machine
from pqfarm_agents.system.sandbox import Sandbox
from pqfarm_agents.worker.consumer import serve_board
from pqfarm_agents.worker.recovery import examine
from pqfarm_agents.worker.settings import WorkerSettings, read_settings

command = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@command.command()
def serve(
    name: str = typer.Option(..., "--board"),
    target: str = typer.Option(...),
    core: int | None = None,
    probe_serial: str | None = None,
    serial_port: str | None = None,
    adapter_config: str | None = None,
    power_cycle: str | None = None,
) -> None:
    """Run jobs on one board, for the farm at PQFARM_URL, PQFARM_TOKEN and PQFARM_REDIS_URL."""
    settings = _take_settings()
    board = Board(
        name=name,
        target=find_target(target).id,
        core=core,
        probe_serial=probe_serial,
        serial_port=serial_port,
        adapter_config=adapter_config,
        power_cycle=power_cycle,
    )
    start_logging("pqfarm_agents", board.name)
    sandbox = Sandbox()
    try:
        sandbox.check()
    except (FarmError, OSError) as error:
        raise FarmError(f"This agent takes no work without a sandbox. {error}") from None
    cpu_flags = [] if find_target(board.target).firmware else sorted(machine.cpu_flags())
    status = serve_board(
        BoardIdentity(name=board.name, target=board.target, cpu_flags=tuple(cpu_flags)),
        lambda spec, sources, progress: run_job(spec, sources, board, sandbox, progress),
        partial(examine, board, sandbox),
        settings,
    )
    raise typer.Exit(status)


def _take_settings() -> WorkerSettings:
    settings = read_settings()
    # No program that a job starts has any use for the secrets.
    for variable in ("PQFARM_TOKEN", "PQFARM_REDIS_URL"):
        os.environ.pop(variable, None)
    return settings


def main() -> int:
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, lambda *_: sys.exit(0))  # Until Celery takes them over.
    try:
        command()
    except ValidationError as error:
        print(f"The board is not valid: {describe_invalid(error)}.", file=sys.stderr)
        return 2
    except (BadInput, FarmError) as error:
        print(error, file=sys.stderr)
        return 2 if isinstance(error, BadInput) else 3
    return 0


if __name__ == "__main__":
    sys.exit(main())
