"""Write a farm's whole record to one file. The farm may be running."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from pqfarm.model.errors import BadInput, FarmError
from pqfarm_cli.farm.data_folder import private_file
from pqfarm_cli.farm.database import Data, farm_database
from pqfarm_cli.output.terminal import say
from pqfarm_orchestrator.storage.backups import back_up


def backup(
    file: Annotated[Path, typer.Argument(help="A new file, or - for standard output.")],
    data: Data = None,
) -> None:
    to_output = str(file) == "-"
    if not to_output and file.exists():
        raise BadInput(f"{file} exists already. Give the backup another name.")
    if not file.parent.is_dir():
        raise BadInput(f"There is no folder {file.parent}.")
    with farm_database(data, may_create=False) as url:
        try:
            with nullcontext(sys.stdout.buffer) if to_output else private_file(file) as output:
                manifest = back_up(url, output)
        except OSError as error:
            raise FarmError(f"Cannot write {file}: {error.strerror}.") from None
    say(f"Backed up {manifest}.")
