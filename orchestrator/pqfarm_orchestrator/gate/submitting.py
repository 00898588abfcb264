"""Queues a head with its base beside it, and the base by itself if it was never measured."""

from collections.abc import Mapping, Sequence

from sqlalchemy import func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from pqfarm.gate.matching import Named, baseline_of, match_bases
from pqfarm.gate.projects import Commit, GateRequest
from pqfarm.model.epoch import EPOCH
from pqfarm.model.jobs import JobSpec
from pqfarm.model.results import Verdict
from pqfarm.wire.submissions import JobState, SubmissionRequest
from pqfarm_orchestrator.gate.maintainers import maintained_project
from pqfarm_orchestrator.gate.naming import with_project_names
from pqfarm_orchestrator.identity.people import hardware_obstacle
from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.identity.visibility import visible_submission
from pqfarm_orchestrator.queue.submissions import fan_out
from pqfarm_orchestrator.queue.turns import queue_jobs
from pqfarm_orchestrator.records.commits import commit_jobs
from pqfarm_orchestrator.records.quotas import require_room
from pqfarm_orchestrator.refusals import Forbidden
from pqfarm_orchestrator.storage.tables.jobs import NOT_NIGHTLY, JobRow, SubmissionRow
from pqfarm_orchestrator.storage.tables.projects import CommitRow, CommitSubmissionRow, ProjectRow
from pqfarm_orchestrator.storage.tables.results import PlatformRow, ResultRow

_Base = tuple[JobSpec, int | None]
"""With the job that measures it, if one does."""


def submit_gate(session: Session, caller: Caller, request: GateRequest) -> SubmissionRow:
    project = _project_to_commit_to(session, caller, request)
    request = with_project_names(session, project, request) if project else request
    heads = fan_out(session, caller, request.head)
    bases = _bases(session, caller, request)
    base_commit = None
    if project and request.base_commit:
        base_commit = _commit_id(session, project, request.base_commit)
        bases = [(spec, _job_that_measures(session, project, spec)) for spec, _ in bases]
        if missing := [spec for spec, job_id in bases if job_id is None]:
            alone = _new_submission(session, caller, request.head, project)
            session.add(CommitSubmissionRow(submission_id=alone.id, commit_id=base_commit))
            jobs = queue_jobs(session, alone, missing, request.head.priority)
            bases = [base for base in bases if base[1]]
            bases += [(spec, job.id) for spec, job in zip(missing, jobs, strict=True)]
            require_room(session, caller, jobs=len(heads))

    submission = _new_submission(session, caller, request.head, project)
    if project and request.commit:
        link = CommitSubmissionRow(
            submission_id=submission.id,
            commit_id=_commit_id(session, project, request.commit),
            base_commit_id=base_commit,
            thresholds=request.thresholds.model_dump(mode="json"),
        )
        session.add(link)
    queue_jobs(session, submission, _paired(heads, bases, request.shortcut), request.head.priority)
    return submission


def _project_to_commit_to(
    session: Session, caller: Caller, request: GateRequest
) -> ProjectRow | None:
    if not request.project:
        if caller.project_id:
            raise Forbidden("This token is limited to one project. Name it with --project.")
        return None
    project = maintained_project(session, caller, request.project)
    for target in request.head.targets:
        if obstacle := hardware_obstacle(session, project.owner_id, target):
            raise Forbidden(obstacle)
    # A change of its visibility waits for this submission, or the submission for the change.
    session.refresh(project, with_for_update={"read": True})
    return project


def _bases(session: Session, caller: Caller, request: GateRequest) -> list[_Base]:
    if request.base_submission:
        earlier = visible_submission(session, caller, request.base_submission)
        jobs = select(JobRow).filter_by(submission_id=earlier.id).where(NOT_NIGHTLY)
        in_order = session.scalars(jobs.order_by(JobRow.id))
        return [(JobSpec.model_validate(job.spec), job.id) for job in in_order]
    if not request.base:
        return []
    of_base = request.head.model_copy(update={"implementations": request.base})
    return [(spec, None) for spec in fan_out(session, caller, of_base)]


def _paired(heads: Sequence[JobSpec], bases: Sequence[_Base], shortcut: bool) -> list[JobSpec]:
    by_name: Mapping[tuple[Named | None, str], _Base] = {
        (_named(spec), spec.target): (spec, job_id) for spec, job_id in bases
    }
    matches = match_bases([*map(_named, heads)], [_named(spec) for spec, _ in bases])
    paired = []
    for head in heads:
        base = by_name.get((matches.get(_named(head)), head.target))
        baseline = baseline_of(base[0], shortcut, job_id=base[1]) if base else None
        paired.append(head.model_copy(update={"baseline": baseline}))
    return paired


def _named(spec: JobSpec) -> Named:
    return spec.scheme.id, spec.implementation.name


def _job_that_measures(session: Session, project: ProjectRow, spec: JobSpec) -> int | None:
    """One that has a verdict from this epoch, or is yet to end."""
    has_verdict = (ResultRow.verdict != Verdict.ERROR) & (
        func.coalesce(PlatformRow.epoch, EPOCH) == EPOCH
    )
    return session.scalar(
        commit_jobs(NOT_NIGHTLY, CommitRow.project_id == project.id)
        .with_only_columns(func.max(JobRow.id))
        .outerjoin(ResultRow, ResultRow.job_id == JobRow.id)
        .outerjoin(PlatformRow, PlatformRow.id == ResultRow.platform_id)
        .where(
            JobRow.source_hash == spec.implementation.source_hash,
            JobRow.scheme == spec.scheme.id,
            JobRow.implementation == spec.implementation.name,
            JobRow.target == spec.target,
            JobRow.spec["options"] == spec.options.model_dump(mode="json"),
            (JobRow.state != JobState.DONE) | has_verdict,
        )
    )


def _new_submission(
    session: Session, caller: Caller, terms: SubmissionRequest, project: ProjectRow | None
) -> SubmissionRow:
    """A project's commits are its owner's, whoever sends them, so they rank under one name."""
    owner_id = project.owner_id if project else caller.user_id
    submission = SubmissionRow(
        owner_id=owner_id,
        sender_id=None if owner_id == caller.user_id else caller.user_id,
        licence=terms.licence or (project.licence if project else None),
        credit=terms.credit,
        published_at=func.now() if project and project.public else None,
    )
    session.add(submission)
    session.flush()
    return submission


def _commit_id(session: Session, project: ProjectRow, commit: Commit) -> int:
    known = select(CommitRow.id).filter_by(
        project_id=project.id, branch=commit.branch, sha=commit.sha
    )
    if found := session.scalar(known):
        return found
    new = insert(CommitRow).values(project_id=project.id, **commit.model_dump())
    session.execute(new.on_conflict_do_nothing())
    return session.scalars(known).one()
