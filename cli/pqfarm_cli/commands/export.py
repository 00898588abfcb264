"""Write figures to standard output, in pqm4's formats, LaTeX, CSV or a tracker's JSON."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from pqfarm.model.errors import BadInput
from pqfarm.reports import exports
from pqfarm.reports.exports import Format
from pqfarm.reports.table import Table
from pqfarm_cli.arguments.figure_files import read_figures
from pqfarm_cli.remote.client import Client


def export(
    file: Annotated[
        Path | None,
        typer.Argument(
            help="What `run --json` printed, or a pqm4 table.",
            show_default="the leaderboard at PQFARM_URL",
        ),
    ] = None,
    format: Annotated[Format, typer.Option(help="What to write.")] = Format.PQM4_MARKDOWN,
    target: Annotated[
        str | None, typer.Option(metavar="T", help="Only this target, or published table.")
    ] = None,
    scheme: Annotated[str | None, typer.Option(metavar="ID", help="Only this scheme.")] = None,
) -> None:
    target, scheme = (name and name.strip().lower() for name in (target, scheme))
    found = read_figures(file) if file else _leaderboard(target)
    tables = [
        Table(origin=table.origin, rows=rows)
        for table in found
        if target in (None, table.origin.name)
        and (rows := tuple(row for row in table.rows if scheme in (None, row.scheme.lower())))
    ]
    if not tables:
        of = "".join(f" {word} {name}" for word, name in (("of", scheme), ("on", target)) if name)
        raise BadInput(f"{file or 'The leaderboard'} has no figures{of}.")
    sys.stdout.buffer.write(exports.export(tables, format).encode())


def _leaderboard(target: str | None) -> tuple[Table, ...]:
    with Client.for_public_reading() as client:
        return client.leaderboard({"target": target or "", "ranked": "false"}).tables
