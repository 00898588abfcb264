"""Run jobs on this host's boards.

It serves the farm at PQFARM_URL, with PQFARM_TOKEN, until it is stopped.
"""

from pathlib import Path
from typing import Annotated

import typer

from pqfarm.model.errors import BadInput, FarmError
from pqfarm.wire.logs import start_logging
from pqfarm_agents.system.sandbox import Sandbox
from pqfarm_agents.worker.board_file import boards_of_targets, read_boards, require_distinct
from pqfarm_agents.worker.settings import read_settings
from pqfarm_agents.worker.supervision import supervise


def agent(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="A TOML file of boards."),
    ] = None,
    target: Annotated[
        list[str] | None,
        typer.Option(metavar="T", help="Also serve a board of this target; may be repeated."),
    ] = None,
) -> None:
    boards = [*(read_boards(file) if file else ()), *boards_of_targets(target or ())]
    if not boards:
        raise BadInput("Name a file of boards, or a --target. See `pqfarm boards discover`.")
    require_distinct(boards)
    read_settings()
    try:
        Sandbox().check()
    except FarmError as error:
        raise FarmError(f"This agent takes no work without a sandbox. {error}") from None
    start_logging("pqfarm_agents")
    raise typer.Exit(supervise(boards))
