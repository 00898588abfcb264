"""The gate's outcome for a project's jobs and commits.

The command and the pages both take it from here. It is not stored, since an acceptance changes it.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy.orm import Session

from pqfarm.gate import wording
from pqfarm.gate.commits import GatedCommit, GatedJob
from pqfarm.gate.judging import GateReport, Judgement, Outcome, findings_to_accept, judge, worst
from pqfarm.gate.projects import Commit
from pqfarm.gate.steps import Direction, Step
from pqfarm.gate.thresholds import Thresholds
from pqfarm.model.results import CANCELLED, JobResult, Verdict
from pqfarm.wire.submissions import JobState
from pqfarm_orchestrator.gate.acceptances import accepted_findings
from pqfarm_orchestrator.gate.runs import Run, runs_where
from pqfarm_orchestrator.gate.steps import steps_since_base
from pqfarm_orchestrator.records.results import load_results
from pqfarm_orchestrator.refusals import Conflict, NotFound
from pqfarm_orchestrator.storage.tables.jobs import JobRow
from pqfarm_orchestrator.storage.tables.projects import AcceptedFindingsRow, CommitRow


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

    @property
    def status(self) -> tuple[str, str]:
        """A word, and the verdict or state whose colour it takes."""
        if self.result is None:
            return self.run.state, self.run.state
        if self.result.was_cancelled:
            return CANCELLED, CANCELLED
        return (self.outcome, self.outcome.verdict) if self.outcome else ("not gated", Verdict.SKIP)

    def describe(self) -> GatedJob:
        run = self.run
        return GatedJob(
            **dict(run.series), job_id=run.job_id, base_commit=run.base_sha, outcome=self.outcome
        )


@dataclass(frozen=True)
class JudgedCommit:
    commit: CommitRow
    jobs: list[JudgedRun]
    steps: list[Step]

    @property
    def outcome(self) -> Outcome | None:
        outcomes = {job.outcome for job in self.jobs if job.outcome}
        # Of a deleted submission, only the steps remain.
        titles = {job.run.title for job in self.jobs}
        left = (step for step in self.steps if wording.title(step) not in titles)
        if any(step.direction is Direction.REGRESSION and not step.accepted for step in left):
            outcomes.add(Outcome.REGRESSED)
        outcome = worst(outcomes)
        stands = not self._is_running or (outcome and outcome.verdict is Verdict.FAIL)
        return outcome if stands else None

    @property
    def status(self) -> tuple[str, str]:
        """A word, and the verdict or state whose colour it takes."""
        if outcome := self.outcome:
            alike = {job.status for job in self.jobs if job.outcome is outcome}
            return alike.pop() if len(alike) == 1 else (outcome, outcome.verdict)
        if self._is_running:
            runs = any(job.run.state is JobState.RUNNING for job in self.jobs)
            state = JobState.RUNNING if runs else JobState.QUEUED
            return state, state
        return "not gated" if self.jobs else "results deleted", Verdict.SKIP

    @property
    def _is_running(self) -> bool:
        return any(job.result is None for job in self.jobs)

    @property
    def causes(self) -> list[str]:
        """Why it regressed, where its own steps do not say."""
        own = {step.key for step in self.steps if step.direction is Direction.REGRESSION}
        causes = []
        for job in self.jobs:
            if job.judgement and job.judgement.outcome is Outcome.REGRESSED:
                if any(one.regression and one.key not in own for one in job.judgement.changes):
                    causes.append("an earlier regression is neither fixed nor accepted")
                if job.has_open_findings:
                    causes.append("new leak" if job.run.verdict is Verdict.PASS else "does not fit")
        return list(dict.fromkeys(causes))

    @property
    def open_regressions(self) -> list[Step]:
        return [
            one for one in self.steps if one.direction is Direction.REGRESSION and not one.accepted
        ]

    def steps_by_title(self, most: int) -> dict[str, list[Step]]:
        grouped = defaultdict(list)
        for step in self.steps[:most]:
            grouped[wording.title(step)].append(step)
        return grouped

    def describe(self) -> GatedCommit:
        return GatedCommit(
            **{name: getattr(self.commit, name) for name in Commit.model_fields},
            id=self.commit.id,
            outcome=self.outcome,
            jobs=tuple(job.describe() for job in self.jobs),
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
