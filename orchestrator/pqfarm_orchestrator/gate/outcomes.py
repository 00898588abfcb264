"""The gate's outcome for a project's jobs. The command and the pages both take it from here.

It is not stored, since an acceptance changes it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy.orm import Session

from pqfarm.gate.commits import GatedJob
from pqfarm.gate.judging import GateReport, Judgement, Outcome, findings_to_accept, judge
from pqfarm.gate.thresholds import Thresholds
from pqfarm.model.results import JobResult, Verdict
from pqfarm_orchestrator.gate.acceptances import accepted_findings
from pqfarm_orchestrator.gate.runs import Run, runs_where
from pqfarm_orchestrator.gate.steps import steps_since_base
from pqfarm_orchestrator.records.results import load_results
from pqfarm_orchestrator.refusals import Conflict, NotFound
from pqfarm_orchestrator.storage.tables.jobs import JobRow
from pqfarm_orchestrator.storage.tables.projects import AcceptedFindingsRow


@dataclass(frozen=True)
class JudgedRun:
    run: Run
    result: JobResult | None
    judgement: Judgement | None
    """None until it has ended, and for a pass that only served as another commit's base."""
    acceptances: Sequence[AcceptedFindingsRow] = ()
    """Of its regressions that have no figure."""
    has_open_findings: bool = False
    """Some of those are not accepted."""

    @property
    def outcome(self) -> Outcome | None:
        return self.judgement.outcome if self.judgement else None

    def describe(self) -> GatedJob:
        run = self.run
        return GatedJob(
            **dict(run.series), job_id=run.job_id, base_commit=run.base_sha, outcome=self.outcome
        )


def judge_runs(session: Session, runs: Sequence[Run]) -> list[JudgedRun]:
    results = load_results(session, [run.job_id for run in runs if run.verdict])
    return [_judged(session, run, results.get(run.job_id)) for run in runs]


def gate_report(session: Session, submission_id: int) -> GateReport:
    runs = runs_where(session, JobRow.submission_id == submission_id)
    if not any(run.is_gated for run in runs):
        raise NotFound(f"Submission {submission_id} is not a gated commit of a project.")
    if not all(run.verdict for run in runs):
        raise Conflict(f"Submission {submission_id} has jobs that are yet to end.")
    judged = judge_runs(session, runs)
    return GateReport.judged(
        [one.result for one in judged if one.result],
        [one.judgement for one in judged if one.judgement],
    )


def _judged(session: Session, run: Run, result: JobResult | None) -> JudgedRun:
    if result is None or (result.verdict is Verdict.PASS and not run.is_gated):
        return JudgedRun(run, result, None)
    thresholds = Thresholds.model_validate(run.thresholds or {})
    judgement = judge(result, thresholds)
    if judgement.outcome is not Outcome.REGRESSED:
        return JudgedRun(run, result, judgement)
    findings = findings_to_accept(result)
    rows = [row for row in accepted_findings(session, run) if findings.intersection(row.findings)]
    accepted = {name for row in rows for name in row.findings}
    judgement = judge(result, thresholds, steps_since_base(session, run), accepted=accepted)
    return JudgedRun(run, result, judgement, rows, has_open_findings=bool(findings - accepted))
