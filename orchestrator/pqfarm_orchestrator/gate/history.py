"""A project's commits and steps, as a viewer may see them."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Self

from sqlalchemy import ColumnElement, Select, func, select, true, tuple_
from sqlalchemy.orm import Session

from pqfarm.gate.steps import Step
from pqfarm.wire.submissions import Job
from pqfarm_orchestrator.gate.outcomes import JudgedCommit, judge_runs
from pqfarm_orchestrator.gate.projects import visible_project
from pqfarm_orchestrator.gate.runs import deciding_runs
from pqfarm_orchestrator.gate.steps import describe_step, steps_where
from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.identity.visibility import may_change_project, visible_to
from pqfarm_orchestrator.queue.jobs import find_jobs
from pqfarm_orchestrator.records.commits import commit_of
from pqfarm_orchestrator.storage.tables.jobs import JobRow, SubmissionRow
from pqfarm_orchestrator.storage.tables.projects import (
    CommitRow,
    CommitSubmissionRow,
    ProjectRow,
    StepRow,
)

PAGE_SIZE = 50
_BRANCHES_LISTED = 100
_STEPS_LISTED = 1_000


@dataclass(frozen=True)
class History:
    session: Session
    viewer: Caller | None
    project: ProjectRow

    @classmethod
    def of(cls, session: Session, viewer: Caller | None, name: str) -> Self:
        return cls(session, viewer, visible_project(session, viewer, name))

    @property
    def is_maintainer(self) -> bool:
        return may_change_project(self.viewer, self.project)

    def branches(self) -> list[str]:
        """The default branch, and then those last added to."""
        name, latest = CommitRow.branch, func.max(CommitRow.created_at)
        found = self._visible_commits().with_only_columns(name).group_by(name)
        found = found.order_by(name != self.project.default_branch, latest.desc())
        return list(self.session.scalars(found.limit(_BRANCHES_LISTED)))

    def page(self, branch: str | None, before: int | None) -> list[JudgedCommit]:
        """The newest first."""
        found = self._visible_commits().filter_by(branch=branch or self.project.default_branch)
        last = self.session.get(CommitRow, before) if before else None
        if last and last.project_id == self.project.id:
            place = tuple_(CommitRow.committed_at, CommitRow.id)
            found = found.where(place < (last.committed_at, last.id))
        newest = found.order_by(CommitRow.committed_at.desc(), CommitRow.id.desc())
        return self._judged(newest.limit(PAGE_SIZE))

    def commit(self, commit_id: int | None) -> JudgedCommit | None:
        return next(iter(self._judged(self._visible_commits().filter_by(id=commit_id))), None)

    def unfinished_jobs(self, commits: list[JudgedCommit]) -> dict[int, Job]:
        """By id, each with what it waits for."""
        ids = [job.run.job_id for one in commits for job in one.jobs if job.result is None]
        found = find_jobs(self.session, JobRow.id.in_(ids)) if ids else []
        return {job.id: job for job in found}

    def from_fork_point(self, page: list[JudgedCommit]) -> list[JudgedCommit]:
        """Oldest first. A branch's last page starts at its fork point, if that was measured."""
        fork = None
        if page and not next_page(page) and page[-1].commit.branch != self.project.default_branch:
            fork = self.commit(next((job.run.base_commit_id for job in page[-1].jobs), None))
        return [*filter(None, [fork]), *reversed(page)]

    def steps(self, *conditions: ColumnElement[bool]) -> list[Step]:
        """The newest, oldest first."""
        found = steps_where(CommitRow.project == self.project, self._step_is_visible(), *conditions)
        newest = found.order_by(None).order_by(StepRow.commit_id.desc(), StepRow.id.desc())
        return list(map(describe_step, self.session.scalars(newest.limit(_STEPS_LISTED))))[::-1]

    def _step_is_visible(self) -> ColumnElement[bool]:
        """One of a public project's submissions may have been withdrawn."""
        if self.is_maintainer:
            return true()
        its_job = select(JobRow.id).join(SubmissionRow).where(JobRow.id == StepRow.job_id)
        deleted_in_public = StepRow.job_id.is_(None) & ~StepRow.withheld
        return its_job.where(visible_to(self.viewer)).exists() | deleted_in_public

    def _visible_commits(self) -> Select[CommitRow]:
        submitted = (
            select(CommitSubmissionRow.submission_id)
            .join(SubmissionRow)
            .where(CommitSubmissionRow.commit_id == CommitRow.id, visible_to(self.viewer))
        )
        stepped = select(StepRow.id).where(StepRow.commit_id == CommitRow.id)
        shown = submitted.exists() | stepped.where(self._step_is_visible()).exists()
        return select(CommitRow).filter_by(project_id=self.project.id).where(shown)

    def _judged(self, query: Select[CommitRow]) -> list[JudgedCommit]:
        commits = self.session.scalars(query).all()
        among = CommitRow.id.in_([commit.id for commit in commits])
        runs = deciding_runs(self.session, among, visible_to(self.viewer))
        jobs, steps = defaultdict(list), defaultdict(list)
        for job in judge_runs(self.session, runs):
            jobs[job.run.commit.id].append(job)
        for step in self.steps(among):
            steps[step.commit].append(step)
        return [JudgedCommit(one, jobs[one.id], steps[one.sha]) for one in commits]


def judged_commit_of(
    session: Session, viewer: Caller | None, submission_id: int
) -> JudgedCommit | None:
    """None unless it is a commit of a project that the viewer may see."""
    commit = commit_of(session, submission_id)
    if not (commit and (commit.project.public or may_change_project(viewer, commit.project))):
        return None
    return History(session, viewer, commit.project).commit(commit.id)


def next_page(page: list[JudgedCommit]) -> int | None:
    """The commit that it starts before. None after the last page."""
    return page[-1].commit.id if len(page) == PAGE_SIZE else None
