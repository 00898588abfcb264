"""Show where the cycles and the stack go on a virtual board, after the quick checks."""

import json
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated

import typer

from pqfarm.model.boards import Board
from pqfarm.model.errors import BadInput
from pqfarm.model.jobs import JobOptions, Via
from pqfarm.model.loaded import LoadedImplementation
from pqfarm.model.operations import Operation
from pqfarm.model.profiles import LineCycles
from pqfarm.model.results import Effort, JobResult, Report, Verdict
from pqfarm.reports.flame_graph import flame_graphs
from pqfarm_agents.measurements.attribution import Attribution
from pqfarm_agents.pipeline.job import Pipeline
from pqfarm_agents.system.sandbox import Sandbox
from pqfarm_cli.arguments import options
from pqfarm_cli.arguments.bad_input import write_text
from pqfarm_cli.arguments.selection import select_one
from pqfarm_cli.local.checkup import checked_sandbox
from pqfarm_cli.local.jobs import job_for, stage_line
from pqfarm_cli.output.profiles import print_function, print_profile
from pqfarm_cli.output.reports import print_report

_Attributions = dict[Operation, Attribution]


def profile(
    what: options.What,
    names: options.Names = None,
    scheme: options.SchemeId = None,
    target: options.VirtualBoard = options.DEFAULT_BOARD,
    operation: Annotated[Operation | None, typer.Option(help="Show only this one.")] = None,
    function: Annotated[
        str | None, typer.Option(metavar="NAME", help="List this function line by line.")
    ] = None,
    svg: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the flame graphs here.")
    ] = None,
    no_sandbox: options.NoSandbox = False,
    as_json: options.AsJson = False,
) -> None:
    board = Board(name="local", target=options.chosen_virtual_board(target).id)
    selected = select_one(what, scheme, names)
    operations = selected.scheme.kind.operations
    if operation and operation not in operations:
        raise BadInput(f"{selected.scheme.id} has no {operation}, but {', '.join(operations)}.")
    result, found = _run(selected, board, checked_sandbox(no_sandbox))
    report = Report.of([result])
    if result.verdict is not Verdict.PASS:
        print_report(report, as_json)
        raise typer.Exit(report.verdict.exit_status)
    shown = {name: one for name, one in found.items() if operation in (None, name)}
    lines = _lines_of(function, shown) if function else {}
    if svg:
        profiles = {f"{selected.title} {name}": one.profile for name, one in shown.items()}
        write_text(svg, flame_graphs(profiles))
    if as_json:
        listed = {name: [one.model_dump() for one in some] for name, some in lines.items()}
        document = report.model_dump(mode="json") | ({"lines": listed} if function else {})
        print(json.dumps(document, indent=2))
        return
    for name, attribution in shown.items():
        heading = f"{selected.title} {name} on {board.target}"
        if not function:
            print_profile(heading, attribution.profile, selected.tree)
        elif name in lines:
            print_function(heading, function, lines[name], attribution.profile, selected.tree)


def _run(
    selected: LoadedImplementation, board: Board, sandbox: Sandbox
) -> tuple[JobResult, _Attributions]:
    quick = JobOptions(effort=Effort.QUICK, via=Via.DIRECT)
    spec, sources = job_for(selected, board.target, quick)
    with stage_line(spec) as progress:
        pipeline = Pipeline(sources, sandbox, spec, board, progress, watches_every_cycle=True)
        return pipeline.run(), pipeline.ledger.by_operation(Attribution)


def _lines_of(function: str, shown: _Attributions) -> dict[Operation, list[LineCycles]]:
    """For each operation in which the function ran."""
    ran = {name: {one.function for one in shown[name].profile.functions} for name in shown}
    if not any(function in names for names in ran.values()):
        known = sorted(set().union(*ran.values()))
        near = [name for name in known if function in name] or get_close_matches(function, known)
        hint = f"Did you mean {' or '.join(near[:3])}?" if near else "It may have been inlined."
        raise BadInput(f"No function named {function[:200]} ran. {hint}")
    return {
        name: [line for line in shown[name].lines if line.function == function]
        for name in shown
        if function in ran[name]
    }
