"""One page of a branch's history, as a viewer may see it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Select, func, select, tuple_
from sqlalchemy.orm import Session

from pqfarm.gate import wording
from pqfarm.gate.commits import GatedCommit
from pqfarm.gate.judging import Outcome, worst
from pqfarm.gate.projects import Commit
from pqfarm.gate.steps import Direction, Step
from pqfarm.model.results import Verdict
from pqfarm_orchestrator.gate.outcomes import JudgedRun, judge_runs
from pqfarm_orchestrator.gate.runs import deciding_runs
from pqfarm_orchestrator.gate.steps import seen_by, visible_steps
from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.identity.visibility import may_change, visible_to
from pqfarm_orchestrator.records.commits import commit_of
from pqfarm_orchestrator.storage.tables.jobs import SubmissionRow
from pqfarm_orchestrator.storage.tables.projects import (
    CommitRow,
    CommitSubmissionRow,
    ProjectRow,
    StepRow,
)

PAGE_SIZE = 50
_BRANCHES_LISTED = 100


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
            return outcome, outcome.verdict
        if self._is_running:
            return "running", "running"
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
                    causes.append("a regression stands")
                if job.has_open_findings:
                    causes.append("new leak" if job.run.verdict is Verdict.PASS else "does not fit")
        return list(dict.fromkeys(causes))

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


def branches(session: Session, viewer: Caller | None, project: ProjectRow) -> list[str]:
    """The default branch, and then those last added to."""
    found = (
        _visible_commits(viewer, project)
        .with_only_columns(CommitRow.branch)
        .group_by(CommitRow.branch)
        .order_by(CommitRow.branch != project.default_branch, func.max(CommitRow.created_at).desc())
    )
    return list(session.scalars(found.limit(_BRANCHES_LISTED)))


def history(
    session: Session, viewer: Caller | None, project: ProjectRow, branch: str, before: int | None
) -> list[JudgedCommit]:
    """The newest first."""
    found = _visible_commits(viewer, project).filter(CommitRow.branch == branch)
    if before and (last := session.get(CommitRow, before)) and last.project_id == project.id:
        place = tuple_(CommitRow.committed_at, CommitRow.id)
        found = found.where(place < (last.committed_at, last.id))
    newest = found.order_by(CommitRow.committed_at.desc(), CommitRow.id.desc()).limit(PAGE_SIZE)
    return _judged(session, viewer, project, session.scalars(newest).all())


def judged_commit(
    session: Session, viewer: Caller | None, project: ProjectRow, commit_id: int | None
) -> JudgedCommit | None:
    commits = session.scalars(_visible_commits(viewer, project).where(CommitRow.id == commit_id))
    return next(iter(_judged(session, viewer, project, commits.all())), None)


def judged_commit_of(
    session: Session, viewer: Caller | None, submission_id: int
) -> JudgedCommit | None:
    """None unless it is a commit of a project that the viewer may see."""
    commit = commit_of(session, submission_id)
    if not (commit and (commit.project.public or may_change(viewer, commit.project))):
        return None
    return judged_commit(session, viewer, commit.project, commit.id)


def from_fork_point(
    session: Session, viewer: Caller | None, project: ProjectRow, page: list[JudgedCommit]
) -> list[JudgedCommit]:
    """Oldest first. A branch's last page starts where it left the default, if that was measured."""
    fork = None
    if 0 < len(page) < PAGE_SIZE and page[-1].commit.branch != project.default_branch:
        base = next((job.run.base_commit_id for job in page[-1].jobs), None)
        fork = judged_commit(session, viewer, project, base)
    return [*filter(None, [fork]), *reversed(page)]


def _visible_commits(viewer: Caller | None, project: ProjectRow) -> Select[CommitRow]:
    submitted = (
        select(CommitSubmissionRow.submission_id)
        .join(SubmissionRow, SubmissionRow.id == CommitSubmissionRow.submission_id)
        .where(CommitSubmissionRow.commit_id == CommitRow.id, visible_to(viewer))
    )
    stepped = select(StepRow.id).where(StepRow.commit_id == CommitRow.id, seen_by(viewer, project))
    shown = submitted.exists() | stepped.exists()
    return select(CommitRow).where(CommitRow.project_id == project.id, shown)


def _judged(
    session: Session, viewer: Caller | None, project: ProjectRow, commits: Sequence[CommitRow]
) -> list[JudgedCommit]:
    among = CommitRow.id.in_([commit.id for commit in commits])
    jobs, steps = defaultdict(list), defaultdict(list)
    for job in judge_runs(session, deciding_runs(session, among, visible_to(viewer))):
        jobs[job.run.commit.id].append(job)
    for step in visible_steps(session, viewer, project, among):
        steps[step.commit].append(step)
    return [JudgedCommit(one, jobs[one.id], steps[one.sha]) for one in commits]
