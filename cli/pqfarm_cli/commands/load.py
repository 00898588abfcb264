"""Show a table that others measured on the leaderboard, marked as published. For admins."""

from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer

from pqfarm.reports.pqm4_reader import read_pqm4_table
from pqfarm.reports.table import Origin, PublishedFigures
from pqfarm_cli.arguments.bad_input import as_bad_input
from pqfarm_cli.arguments.figure_files import read_limited
from pqfarm_cli.remote.client import Client


def load(
    file: Annotated[Path, typer.Argument(help="pqm4's benchmarks.csv or benchmarks.md.")],
    name: Annotated[
        str | None, typer.Option(help="It replaces a table of this name.", show_default="FILE's")
    ] = None,
    description: Annotated[
        str, typer.Option(help="Who measured them, and on what.")
    ] = "a table in pqm4's format",
    megahertz: Annotated[
        float | None, typer.Option(min=0.001, max=1e5, help="The clock, to show times.")
    ] = None,
) -> None:
    rows = read_pqm4_table(read_limited(file), str(file))
    with as_bad_input(f"Cannot load {file}"):
        clock_hz = round(megahertz * 1e6) if megahertz else None
        figures = PublishedFigures(description=description, clock_hz=clock_hz, rows=tuple(rows))
    with Client.from_environment() as client:
        slug = quote("-".join((name or file.stem).lower().split()), safe="")
        origin = client.call("PUT", f"/published/{slug}", Origin, figures)
        print(f"Loaded {len(rows)} rows: {client.url}/leaderboard?target={origin.name}")
