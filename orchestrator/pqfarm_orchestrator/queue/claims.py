"""Gives a job to exactly one board, however many have heard of it."""

import logging
from datetime import timedelta

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from pqfarm.model.findings import FindingKind
from pqfarm.model.jobs import JobSpec
from pqfarm.model.results import Verdict
from pqfarm.wire.leases import ClaimRequest, Lease
from pqfarm.wire.logs import about_job
from pqfarm.wire.submissions import JobState
from pqfarm_orchestrator.identity.people import hardware_obstacle
from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.queue.boards import note_presence, takes_work
from pqfarm_orchestrator.queue.lifecycle import current_lease, end_lost, end_unrun, lock_job
from pqfarm_orchestrator.queue.matching import lock_next_job
from pqfarm_orchestrator.records.results import load_results
from pqfarm_orchestrator.records.vector_sets import sets_for
from pqfarm_orchestrator.refusals import Conflict
from pqfarm_orchestrator.storage.tables.boards import BoardRow
from pqfarm_orchestrator.storage.tables.jobs import (
    AttemptOutcome,
    AttemptRow,
    JobRow,
    SubmissionRow,
)

_log = logging.getLogger(__name__)


def claim_next(
    session: Session, agent: Caller, request: ClaimRequest, length: timedelta
) -> Lease | None:
    """The choice is made now, and not when a message was sent, so no urgent job is overtaken."""
    board = note_presence(session, agent, request.board, length)
    if job_id := session.scalar(select(AttemptRow.job_id).filter_by(nonce=request.nonce)):
        job = lock_job(session, job_id)
        held = current_lease(session, job)
        if not held or (held.nonce, held.board_id) != (request.nonce, board.id):
            raise Conflict(f"That claim of job {job_id} no longer holds.")
        return _lease(session, job, held, length)
    _supersede(session, board)
    return _lease_next(session, board, request, length)


def _supersede(session: Session, board: BoardRow) -> None:
    """A board runs one job at a time, so a new claim shows that its last one is lost."""
    if job_id := session.scalar(
        select(AttemptRow.job_id).filter_by(board_id=board.id, outcome=None)
    ):
        job = lock_job(session, job_id)
        if (lease := current_lease(session, job)) and lease.board_id == board.id:
            end_lost(session, job, lease, AttemptOutcome.SUPERSEDED)


def _lease_next(
    session: Session, board: BoardRow, request: ClaimRequest, length: timedelta
) -> Lease | None:
    while takes_work(board) and (job := lock_next_job(session, board)):
        # Asked at each claim, since trust may be withdrawn while a job waits.
        owner_id = session.scalar(select(SubmissionRow.owner_id).filter_by(id=job.submission_id))
        if obstacle := hardware_obstacle(session, owner_id, job.target):
            end_unrun(session, job, FindingKind.NOT_TRUSTED, obstacle, Verdict.SKIP)
        else:
            return _lease(session, job, _start_attempt(session, job, board, request), length)
    return None


def _start_attempt(
    session: Session, job: JobRow, board: BoardRow, request: ClaimRequest
) -> AttemptRow:
    fence = session.scalars(select(func.count()).where(AttemptRow.job_id == job.id)).one() + 1
    attempt = AttemptRow(job_id=job.id, fence=fence, board_id=board.id, nonce=request.nonce)
    job.state = JobState.RUNNING
    session.add(attempt)
    with about_job(job.id):
        _log.info("Attempt %d starts on board %s.", fence, board.name)
    return attempt


def _lease(session: Session, job: JobRow, attempt: AttemptRow, length: timedelta) -> Lease:
    attempt.expires_at = func.now() + length
    spec = _with_base_result(session, JobSpec.model_validate(job.spec))
    vector_sets = (*sets_for(session, job.scheme), *spec.vector_sets)
    return Lease(
        job_id=job.id,
        fence=attempt.fence,
        seconds=length.total_seconds(),
        spec=spec.model_copy(update={"vector_sets": vector_sets}),
    )


def _with_base_result(session: Session, spec: JobSpec) -> JobSpec:
    """Done as the job is claimed, since the base's job may have been ahead of it in the queue."""
    baseline = spec.baseline
    if not (baseline and baseline.job_id):
        return spec
    if not (result := load_results(session, [baseline.job_id]).get(baseline.job_id)):
        return spec
    alone = result.model_copy(update={"comparison": None})
    return spec.model_copy(update={"baseline": baseline.model_copy(update={"result": alone})})
