"""Finds the database that `backup` and `restore` are to work on."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated

import psycopg
import typer
from sqlalchemy.exc import DBAPIError

from pqfarm.model.errors import BadInput, FarmError
from pqfarm_cli.farm.data_folder import DataFolder
from pqfarm_cli.farm.postgres import DATABASE, Postgres

Data = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        help="A local farm's data.",
        show_default="PQFARM_DATABASE_URL, or else ~/.local/share/pqfarm",
    ),
]


@contextmanager
def farm_database(data: Path | None, may_create: bool) -> Iterator[str]:
    """Yields its URL. A local farm's server is started for the while, unless it is running."""
    with ExitStack() as cleanup:
        url = None if data else os.environ.get("PQFARM_DATABASE_URL", "").strip()
        folder = DataFolder.at(data)
        try:
            yield url or _local_url(folder, may_create, cleanup)
        except (DBAPIError, psycopg.Error) as error:
            raise FarmError(f"Cannot use the database: {getattr(error, 'orig', error)}") from None


def _local_url(data: DataFolder, may_create: bool, cleanup: ExitStack) -> str:
    postgres = Postgres(data.path / "postgres", data.log_file("postgres"))
    if not (may_create or (data.path / "postgres").is_dir()):
        raise BadInput(f"There is no farm in {data.path}. Give --data, or PQFARM_DATABASE_URL.")
    if not postgres.attach():
        cleanup.enter_context(data.locked())
        postgres.start()
        cleanup.callback(postgres.stop)
        postgres.ensure_database(DATABASE)
    return postgres.url(DATABASE)
