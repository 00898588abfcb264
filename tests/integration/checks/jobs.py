"""Runs a job in the test's own process, which spares the start of a command for each mistake."""

from dataclasses import dataclass
from unittest import mock

from pqfarm.model.boards import Board
from pqfarm.model.jobs import JobOptions, Via
from pqfarm.model.results import JobResult
from pqfarm_agents.pipeline.job import run_job
from pqfarm_agents.system.sandbox import Sandbox
from pqfarm_cli.arguments.selection import select
from pqfarm_cli.local.jobs import job_for


@dataclass
class Outcome:
    result: JobResult
    log: str

    def findings(self, kind):
        matching = [finding for finding in self.result.findings if finding.kind == kind]
        assert matching, f"no {kind} in:\n{self.log}"
        return matching

    def said(self, kind):
        return "\n".join(finding.message for finding in self.findings(kind))

    @property
    def problems(self):
        return {finding.kind for finding in self.result.findings if finding.severity == "problem"}


def run(
    copy,
    target,
    effort="standard",
    vector_sets=(),
    with_reference=True,
    scheme=None,
    only_soak=False,
    **options,
):
    """`scheme` holds changes to the manifest."""
    (selected,) = select(str(copy.folder), copy.scheme)
    spec, sources = job_for(selected, target, JobOptions(effort=effort, via=Via.DIRECT, **options))
    reference = spec.reference if with_reference else None
    changes = {"reference": reference, "scheme": spec.scheme.model_copy(update=scheme)}
    spec = spec.model_copy(update={"vector_sets": vector_sets, "only_soak": only_soak, **changes})
    log = []
    board = Board(name="local", target=target)
    result = run_job(spec, sources, board, Sandbox(), mock.Mock(log=log.append))
    return Outcome(result, "".join(log))
