"""Fill an empty database, or a new data folder, from a backup of this or an older release."""

import shutil
from tempfile import TemporaryFile
from typing import Annotated

import typer

from pqfarm_cli.farm.database import Data, farm_database
from pqfarm_cli.output.terminal import say
from pqfarm_orchestrator.storage import backups


def restore(
    file: Annotated[
        typer.FileBinaryRead, typer.Argument(help="What `backup` wrote, or - for standard input.")
    ],
    data: Data = None,
) -> None:
    with farm_database(data, may_create=True) as url, TemporaryFile() as copy:
        if not file.seekable():  # A zip is read from its end.
            shutil.copyfileobj(file, copy)
        manifest = backups.restore(url, file if file.seekable() else copy)
    say(f"Restored {manifest}.")
