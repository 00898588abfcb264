"""Turns a commit's result into steps, as it is recorded."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from pqfarm.gate import wording
from pqfarm.gate.changes import Change
from pqfarm.gate.judging import judge
from pqfarm.gate.steps import Direction, Step, Steps, is_accepted, movements
from pqfarm.gate.thresholds import Thresholds
from pqfarm.model.results import JobResult, Source, Verdict
from pqfarm_orchestrator.gate.runs import Run, runs_where
from pqfarm_orchestrator.gate.steps import describe_step, steps_since_base, steps_where
from pqfarm_orchestrator.storage.tables.jobs import JobRow
from pqfarm_orchestrator.storage.tables.projects import CommitRow, CommitSubmissionRow, StepRow
from pqfarm_orchestrator.storage.tables.results import ResultRow
from pqfarm_orchestrator.webhooks.outbox import announce


def record_steps(session: Session, recorded: ResultRow, result: JobResult) -> None:
    runs = runs_where(session, JobRow.id == recorded.job_id) if result.comparison else []
    if not (runs and (run := runs[0]).base_commit_id and run.baseline_hash):
        return
    # Two runs of one commit may end at once, and only one of them takes its steps.
    session.get_one(CommitRow, run.base_commit_id, with_for_update={"key_share": True})
    earlier = steps_since_base(session, run, with_later_commits=False)
    changes = {change.key: change for change in _undecided(session, run, result, earlier)}
    rows = []
    for movement in movements(changes.values(), earlier):
        row = StepRow(
            commit_id=run.commit.id,
            base_commit_id=run.base_commit_id,
            job_id=run.job_id,
            source_hash=run.source_hash,
            baseline_hash=run.baseline_hash,
            **movement.model_dump(),
        )
        if movement.direction is Direction.REGRESSION:
            _inherit_acceptance(session, row, changes[movement.key], run.commit)
        rows.append(row)
    session.add_all(rows)
    session.flush()
    if rows:
        _announce(session, run.commit, [describe_step(row) for row in rows])


def _undecided(
    session: Session, run: Run, result: JobResult, earlier: Sequence[Step]
) -> list[Change]:
    """The changes that may be steps. A commit takes at most one step in each figure."""
    taken = {step.key for step in earlier if step.commit == run.commit.sha}
    changes = judge(result, Thresholds.model_validate(run.thresholds)).changes
    changes = tuple(change for change in changes if change.key not in taken)
    last = _last_comparison(session, run, result) if result.source is Source.HOST else None
    if not (last and last.source_hash == run.source_hash):
        return list(changes)
    # A host timed this very pair before, so any difference is its noise.
    if last.commit.id == run.commit.id:
        return []
    # A later commit that fails the gate still needs a step that can be accepted.
    moved = {step.key for step in earlier}
    return [change for change in changes if change.regression and change.key not in moved]


def _last_comparison(session: Session, run: Run, result: JobResult) -> Run | None:
    """On its branch, up to its commit, with the same base and on the same terms."""
    runs = runs_where(
        session,
        CommitSubmissionRow.base_commit_id == run.base_commit_id,
        CommitSubmissionRow.thresholds == run.thresholds,
        CommitRow.branch == run.commit.branch,
        CommitRow.id <= run.commit.id,
        JobRow.id != run.job_id,
        ResultRow.effort == result.effort,
        ResultRow.verdict == Verdict.PASS,
        ResultRow.document["comparison"]["base"]["verdict"].astext == Verdict.PASS,
    )
    alike = (one for one in runs if one.title == run.title)
    return max(alike, key=lambda one: (one.commit.id, one.job_id), default=None)


def _inherit_acceptance(session: Session, row: StepRow, change: Change, commit: CommitRow) -> None:
    """A rebase or a merge shows an accepted change again, from the same base's sources."""
    same_change = StepRow.source_hash == row.source_hash
    if commit.branch != commit.project.default_branch:
        same_change |= CommitRow.branch == commit.branch
    accepted = steps_where(
        CommitRow.project_id == commit.project_id,
        StepRow.accepted_at.is_not(None),
        StepRow.baseline_hash == row.baseline_hash,
        same_change,
    )
    for other in session.scalars(accepted):
        if is_accepted(change, row.source_hash, [describe_step(other)]):
            row.accepted_by, row.accepted_at = other.accepted_by, other.accepted_at
            row.reason = other.reason
            return


def _announce(session: Session, commit: CommitRow, steps: Sequence[Step]) -> None:
    project = commit.project
    if project.webhook_url:
        heading = f"{project.name}, {commit.branch} at {commit.sha[:8]}: {wording.title(steps[0])}"
        text = "\n".join([heading, *map(wording.step_sentence, steps)])
        details = Steps(steps=tuple(steps))
        announce(session, project.sender, project.webhook_url, "steps", text, commit.page, details)
