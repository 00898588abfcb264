"""Start a night's consistency run on the farm now. For admins."""

import time
from contextlib import suppress
from typing import Annotated

import typer

from pqfarm.reports.nights import night_as_markdown
from pqfarm.wire.connection import Unreachable
from pqfarm.wire.nights import NightReport, Status
from pqfarm_cli.arguments.options import AsJson
from pqfarm_cli.output.terminal import say
from pqfarm_cli.remote.client import Client

_POLL_SECONDS = 1


def nightly(
    wait: Annotated[bool, typer.Option("--wait", help="Print the report when it ends.")] = False,
    as_json: AsJson = False,
) -> None:
    with Client.from_environment() as client:
        report = client.call("POST", "/nights", NightReport)
        say(f"{report.title}: {report.summary}. {client.url}/nightly/{report.id}")
        while wait and report.ended_at is None:
            time.sleep(_POLL_SECONDS)
            with suppress(Unreachable):  # A night outlasts a restart of the farm.
                report = client.call("GET", f"/nights/{report.id}", NightReport)
    if as_json:
        print(report.model_dump_json(indent=2))
    elif wait:
        print(night_as_markdown(report), end="")
    if report.counts.get(Status.DIFFERS):
        raise typer.Exit(1)
    if wait and not report.counts.get(Status.AGREES):
        raise typer.Exit(2)
