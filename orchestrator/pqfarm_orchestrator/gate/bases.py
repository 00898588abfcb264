"""Chooses the bases of a commit: for each implementation and target, the last that passed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from pqfarm.gate.commits import Bases, BasesRequest, Series
from pqfarm.gate.judging import Outcome
from pqfarm.gate.projects import GateRequest
from pqfarm.model.results import Verdict
from pqfarm.wire.submissions import SubmissionRequest
from pqfarm_orchestrator.gate.naming import with_project_names
from pqfarm_orchestrator.gate.outcomes import JudgedRun, judge_runs
from pqfarm_orchestrator.gate.runs import Run, deciding_runs
from pqfarm_orchestrator.queue.submissions import require_few_jobs
from pqfarm_orchestrator.storage.tables.jobs import JobRow
from pqfarm_orchestrator.storage.tables.projects import (
    AcceptedFindingsRow,
    CommitRow,
    ProjectRow,
    StepRow,
)


class _StillRunning(Exception):
    def __init__(self, run: Run) -> None:
        self.submission_id = run.submission_id


def choose_bases(session: Session, project: ProjectRow, request: BasesRequest) -> Bases:
    wanted = _series_of(session, project, request.head)
    runs = deciding_runs(
        session,
        CommitRow.project_id == project.id,
        CommitRow.branch == project.default_branch,
        CommitRow.sha.in_([request.commit, *request.ancestors]),
        JobRow.scheme.in_({series.scheme for series in wanted}),
    )
    recorded: dict[Series, dict[str, Run]] = defaultdict(dict)
    for run in runs:
        recorded[run.series][run.commit.sha] = run
    withdrawn = _sources_before_a_withdrawal(session, project)

    def base_of(series: Series) -> str | None:
        nearest, own = request.nearest, recorded.get(series, {})
        if request.branch != project.default_branch:
            # What the default branch did before the fork is not this branch's doing.
            if nearest not in own or own[nearest].verdict is not Verdict.FAIL:
                return nearest
            return _SeriesRuns(session, own, withdrawn).last_pass(request.ancestors) or nearest
        for one in (series, *_fallbacks(series, recorded, wanted)):
            line = _SeriesRuns(session, recorded.get(one, {}), withdrawn)
            if line.was_gated_at(request.ancestors):
                return line.base_of(request.commit, request.ancestors)
        return nearest

    try:
        return Bases(commits=tuple(map(base_of, wanted)))
    except _StillRunning as running:
        return Bases(awaited_submission=running.submission_id)


def _series_of(session: Session, project: ProjectRow, head: SubmissionRequest) -> list[Series]:
    """Under the names that the project would give them. Only the gate itself claims a name."""
    require_few_jobs(len(head.implementations) * len(head.targets))
    with session.begin_nested() as savepoint:
        named = with_project_names(session, project, GateRequest(head=head)).head
        savepoint.rollback()
    return [
        Series(scheme=one.scheme, implementation=one.name, target=target)
        for one in named.implementations
        for target in named.targets
    ]


def _fallbacks(series: Series, known: Iterable[Series], heads: Sequence[Series]) -> list[Series]:
    """For one with no history: its former names on this target, and then its other targets."""
    names = {head.implementation for head in heads if head.scheme == series.scheme}
    newest_first = [one for one in known if one.scheme == series.scheme][::-1]
    renamed = [
        one
        for one in newest_first
        if one.target == series.target and one.implementation not in names
    ]
    return renamed + [one for one in newest_first if one.implementation == series.implementation]


def _sources_before_a_withdrawal(session: Session, project: ProjectRow) -> set[str]:
    """The bases of the regressions that were accepted once, and are not any more."""
    its_commits = select(CommitRow.id).filter_by(project_id=project.id)
    steps = select(StepRow.baseline_hash).where(
        StepRow.commit_id.in_(its_commits), StepRow.withdrawn
    )
    findings = select(AcceptedFindingsRow.baseline_hash).where(
        AcceptedFindingsRow.commit_id.in_(its_commits), AcceptedFindingsRow.accepted_at.is_(None)
    )
    return set(session.scalars(steps.union(findings)))


class _SeriesRuns:
    """The runs of one series on the default branch, by commit."""

    def __init__(self, session: Session, runs: dict[str, Run], withdrawn: set[str]) -> None:
        self._session, self._runs, self._withdrawn = session, runs, withdrawn

    def was_gated_at(self, commits: Iterable[str]) -> bool:
        return any(map(self._gated, commits))

    def base_of(self, commit: str, ancestors: Sequence[str]) -> str | None:
        """A commit that is gated again keeps its base, to which its steps belong."""
        own = self._gated(commit)
        if own and own.base_sha in ancestors:
            return self.last_pass(ancestors[ancestors.index(own.base_sha) :], own.base_sha)
        return self.last_pass(ancestors)

    def last_pass(self, ancestors: Sequence[str], earlier_base: str | None = None) -> str | None:
        """A commit that was never gated counts only if a gated one had it as its base."""
        bases, never_compared = {earlier_base}, None
        for place, sha in enumerate(ancestors):
            if not (run := self._gated(sha)):
                if sha in bases and not self._is_unusable(sha):
                    return sha
                continue
            if run.verdict is None:
                raise _StillRunning(run)
            if run.verdict is Verdict.PASS:
                judged = self._judge(run)
                if self._is_a_base(judged):
                    return self._before_any_withdrawal(ancestors[place:])
                if judged.outcome is Outcome.INCOMPARABLE:
                    never_compared = never_compared or sha
            bases.add(run.base_sha)
        return never_compared

    def _is_a_base(self, judged: JudgedRun) -> bool:
        if judged.outcome is not Outcome.INCOMPARABLE:
            return judged.outcome is not Outcome.REGRESSED
        comparison = judged.result.comparison if judged.result else None
        if not comparison or comparison.base.verdict is Verdict.ERROR:
            return False
        # If its base passed once, but fails today's checks, nothing can be compared with that.
        return not self._is_unusable(judged.run.base_sha)

    def _before_any_withdrawal(self, ancestors: Sequence[str]) -> str:
        """The first passed, but perhaps against a regression that is no longer accepted."""
        answer = link = ancestors[0]
        for sha in ancestors:
            if sha == link and (run := self._gated(sha)) and run.base_sha:
                link = run.base_sha
                suspect = run.baseline_hash in self._withdrawn
                if suspect and self._judge(run).outcome is Outcome.REGRESSED:
                    answer = link
        return answer if answer in ancestors else ancestors[0]

    def _gated(self, sha: str) -> Run | None:
        run = self._runs.get(sha)
        return run if run and run.is_gated else None

    def _is_unusable(self, sha: str | None) -> bool:
        run = self._runs.get(sha or "")
        return run is not None and run.verdict in (Verdict.FAIL, Verdict.SKIP)

    def _judge(self, run: Run) -> JudgedRun:
        return judge_runs(self._session, [run])[0]
