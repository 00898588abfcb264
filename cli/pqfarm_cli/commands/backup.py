"""Write a farm's whole record to one file. The farm may be running."""

import os
import sys
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Annotated

import typer

from pqfarm.model.errors import BadInput, FarmError
from pqfarm_cli.farm.database import Data, farm_database
from pqfarm_cli.output.terminal import say
from pqfarm_orchestrator.storage.backups import Manifest, back_up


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
            manifest = back_up(url, sys.stdout.buffer) if to_output else _write(url, file)
        except OSError as error:
            raise FarmError(f"Cannot write {file}: {error.strerror}.") from None
    say(f"Backed up {manifest}.")


def _write(url: str, file: Path) -> Manifest:
    """Readable by its owner alone, and under its name only once it is whole."""
    with NamedTemporaryFile(dir=file.parent, prefix=f".{file.name}.", delete=False) as draft:
        try:
            manifest = back_up(url, draft)
            draft.flush()
            os.fsync(draft.fileno())
            Path(draft.name).rename(file)
        finally:
            Path(draft.name).unlink(missing_ok=True)
    return manifest
