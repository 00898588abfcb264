"""The gate with no server: this machine builds and runs both base and head."""

import shlex
from collections.abc import Iterator, Sequence

from pqfarm.gate.judging import Judgement
from pqfarm.gate.matching import Named, baseline_of, match_bases
from pqfarm.model.boards import Board
from pqfarm.model.jobs import JobOptions
from pqfarm.model.loaded import LoadedImplementation
from pqfarm.model.operations import Operation
from pqfarm.model.results import JobResult
from pqfarm_agents.system.sandbox import Sandbox
from pqfarm_cli.gate.bases import named
from pqfarm_cli.local.jobs import LocalRunner, job_for


def compare_locally(
    heads: Sequence[LoadedImplementation],
    bases: Sequence[LoadedImplementation],
    boards: Sequence[Board],
    options: JobOptions,
    sandbox: Sandbox,
    shortcut: bool,
) -> Iterator[JobResult]:
    run = LocalRunner(sandbox).run_spec
    by_name = {named(base): base for base in bases}
    matches = match_bases([named(head) for head in heads], list(by_name))
    for board in boards:
        measured: dict[Named, JobResult] = {}
        for head in heads:
            spec, sources = job_for(head, board.target, options)
            if name := matches.get(named(head)):
                base = by_name[name].model_copy(update={"reference": head.reference})
                of_base, its_sources = job_for(base, board.target, options)
                if name not in measured:
                    measured[name] = run(of_base, its_sources, board, role="Base")
                baseline = baseline_of(of_base, shortcut, result=measured[name])
                spec = spec.model_copy(update={"baseline": baseline})
                sources |= its_sources
            yield run(spec, sources, board, role="Head")


def profile_command(
    what: str,
    base: str,
    scheme_id: str | None,
    is_one_of_several: bool,
    of: Judgement,
    operation: Operation,
    function: str,
) -> str:
    head = [what, f"{of.scheme}/{of.implementation}"] if is_one_of_several else [what]
    head += ["--scheme", scheme_id] if scheme_id else []
    part = ["--target", of.target, "--operation", operation, "--function", function]
    return shlex.join(["pqfarm", "profile", *head, "--against", base, *part])
