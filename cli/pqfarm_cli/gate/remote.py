"""The gate on a farm, which runs the jobs."""

from collections.abc import Sequence
from dataclasses import dataclass

from pqfarm.gate.judging import GateReport, Judgement, judge_all
from pqfarm.gate.links import disassembly_query, with_links
from pqfarm.gate.matching import require_a_match
from pqfarm.gate.projects import GateRequest
from pqfarm.gate.thresholds import Thresholds
from pqfarm.model.jobs import JobOptions
from pqfarm.model.loaded import LoadedImplementation
from pqfarm.model.operations import Operation
from pqfarm.model.results import Effort
from pqfarm.wire.submissions import Submission, SubmissionRequest
from pqfarm_cli.gate.bases import named
from pqfarm_cli.output.terminal import say
from pqfarm_cli.remote.client import Client
from pqfarm_cli.remote.waiting import wait_for


@dataclass(frozen=True)
class FarmGate:
    client: Client
    heads: Sequence[LoadedImplementation]
    targets: Sequence[str]
    options: JobOptions
    thresholds: Thresholds
    shortcut: bool
    timeout: int

    def against(self, base: Submission) -> GateReport:
        require_a_match(
            [*map(named, self.heads)], [(job.scheme, job.implementation) for job in base.jobs]
        )
        submission = self.submit(self.upload_heads(), base_submission=base.id)
        results = wait_for(self.client, submission, self.timeout).results
        return self.linked(judge_all(results, self.thresholds, targets_of(base)), submission)

    def linked(self, report: GateReport, submission: Submission) -> GateReport:
        """A farm keeps no disassembly of a quick run."""
        ids = {(job.scheme, job.implementation, job.target): job.id for job in submission.jobs}

        def link(of: Judgement, operation: Operation, function: str) -> str:
            page = self.client.job_page(ids[of.scheme, of.implementation, of.target])
            return f"{page}/disassembly?{disassembly_query(operation, function)}"

        return report if self.options.effort is Effort.QUICK else with_links(report, link)

    def upload_heads(self) -> SubmissionRequest:
        return self.client.request_for(self.heads, self.targets, self.options)

    def submit(self, head: SubmissionRequest, **against: object) -> Submission:
        own = {"head": head, "thresholds": self.thresholds, "shortcut": self.shortcut}
        request = GateRequest.model_validate(own | against)
        submission = self.client.call("POST", "/gates", Submission, request)
        say(self.client.submission_page(submission.id))
        return submission


def targets_of(submission: Submission) -> list[str]:
    return list(dict.fromkeys(job.target for job in submission.jobs))
