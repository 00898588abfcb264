"""Run a file of test vectors, or write the .rsp that answers a .req."""

from pathlib import Path
from typing import Annotated

import typer

from pqfarm.catalogue.targets import HOST_TARGET
from pqfarm.model.errors import BadInput
from pqfarm.model.jobs import JobOptions, Via
from pqfarm.model.results import JobResult, Report
from pqfarm.vectors.files import read_vector_file
from pqfarm_agents.pipeline.vector_job import run_vector_job
from pqfarm_cli.arguments import detection, options
from pqfarm_cli.arguments.selection import select
from pqfarm_cli.local.checkup import checked_sandbox
from pqfarm_cli.local.jobs import job_for, stage_line
from pqfarm_cli.output.reports import print_report
from pqfarm_cli.output.terminal import say


def kat(
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", help="A .rsp, a .req or an ACVP file, compressed or not."),
    ],
    what: options.What,
    scheme: options.SchemeId = None,
    target: Annotated[
        list[str] | None,
        typer.Option(metavar="T", help="Where to run; may be repeated.", show_default=HOST_TARGET),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="For the answers to a .req.", show_default="beside it"),
    ] = None,
    via: options.Route = Via.DIRECT,
    serial_port: options.SerialPort = None,
    probe: options.Probe = None,
    no_sandbox: options.NoSandbox = False,
    as_json: options.AsJson = False,
) -> None:
    boards = options.chosen_boards(target or [HOST_TARGET], serial_port, probe)
    vector_file = read_vector_file(file.expanduser())
    selection = select(what, scheme, detection=detection.Detection(no_sandbox=no_sandbox))
    work = [(one, vector_file.for_scheme(one.scheme)) for one in selection]
    if output and not vector_file.is_request:
        raise BadInput(f"--output is for a .req, and {file.name} has its answers already.")
    sandbox = checked_sandbox(no_sandbox)
    results: list[JobResult] = []
    responses = set()
    for selected, vectors in work:
        for board in boards:
            spec, sources = job_for(selected.checked_alone(), board.target, JobOptions(via=via))
            with stage_line(spec) as progress:
                result, response = run_vector_job(spec, vectors, sources, board, sandbox, progress)
            results.append(result)
            responses |= {response} if response else set()
    if len(responses) > 1:
        raise BadInput("These runs answer the request differently. Name one, and one target.")
    for response in responses:
        _write(response.encode(), output or _beside(file), replace=output is not None)
    report = Report.of(results)
    print_report(report, as_json)
    raise typer.Exit(report.verdict.exit_status)


def _beside(request: Path) -> Path:
    stem, found, _ = request.name.rpartition(".req")
    return request.expanduser().with_name(f"{stem if found else request.stem}.rsp")


def _write(content: bytes, path: Path, replace: bool) -> None:
    try:
        if not replace and path.exists() and path.read_bytes() != content:
            raise BadInput(f"{path} exists, and holds something else. Name a file with --output.")
        path.expanduser().write_bytes(content)
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}. Use --output.") from None
    say(f"Wrote {path}.")
