"""Runs the quick checks on a virtual board that watches every cycle."""

from dataclasses import dataclass

from pqfarm.model.boards import Board
from pqfarm.model.disassembly import Disassembly
from pqfarm.model.jobs import JobOptions, Via
from pqfarm.model.loaded import LoadedImplementation
from pqfarm.model.operations import Operation
from pqfarm.model.results import Effort, JobResult, Verdict
from pqfarm_agents.measurements.attribution import Attribution
from pqfarm_agents.pipeline.job import Pipeline
from pqfarm_agents.system.sandbox import Sandbox
from pqfarm_cli.local.jobs import job_for, stage_line


@dataclass(frozen=True)
class Profiled:
    result: JobResult
    attributions: dict[Operation, Attribution]
    disassembly: Disassembly | None
    """Of a pass, if it was asked for."""


def run_profile(
    selected: LoadedImplementation, board: Board, sandbox: Sandbox, annotates: bool
) -> Profiled:
    quick = JobOptions(effort=Effort.QUICK, via=Via.DIRECT)
    spec, sources = job_for(selected.checked_alone(), board.target, quick)
    with stage_line(spec) as progress:
        pipeline = Pipeline(
            sources, sandbox, spec, board, progress, watches_every_cycle=True, annotates=annotates
        )
        result = pipeline.run()
    has_disassembly = annotates and result.verdict is Verdict.PASS
    disassembly = pipeline.disassembly() if has_disassembly else None
    return Profiled(result, pipeline.ledger.by_operation(Attribution), disassembly)
