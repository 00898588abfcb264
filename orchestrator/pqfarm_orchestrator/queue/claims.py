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
from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.identity.trust import hardware_obstacle
from pqfarm_orchestrator.lab.reports import note_presence
from pqfarm_orchestrator.queue.baselines import with_base_result
from pqfarm_orchestrator.queue.boards import takes_work
from pqfarm_orchestrator.queue.lifecycle import current_lease, end_lost, end_unrun, lock_job
from pqfarm_orchestrator.queue.matching import lock_next_job
from pqfarm_orchestrator.records.vector_sets import sets_for
from pqfarm_orchestrator.refusals import Conflict
from pqfarm_orchestrator.storage.tables.boards import BoardRow
from pqfarm_orchestrator.storage.tables.jobs import AttemptRow, JobRow, Outcome, SubmissionRow

_log = logging.getLogger(__name__)


def claim_next(
    session: Session, agent: Caller, request: ClaimRequest, length: timedelta
) -> Lease | None:
    """The choice is made now, and not when a message was sent, so no urgent job is overtaken."""
    board = note_presence(session, agent, request.board, length)
    same = select(AttemptRow.job_id).filter_by(nonce=request.nonce, board_id=board.id)
    if job_id := session.scalar(same):
        return claim_job(session, agent, job_id, request, length)
    if held_id := _held_job_id(session, board):
        _supersede(session, lock_job(session, held_id), board)
    while takes_work(board) and (job := lock_next_job(session, board)):
        if obstacle := _untrusted(session, job):
            end_unrun(session, job, FindingKind.NOT_TRUSTED, obstacle, Verdict.SKIP)
        else:
            return _lease(session, job, _start_attempt(session, job, board, request), length)
    return None


def claim_job(
    session: Session, agent: Caller, job_id: int, request: ClaimRequest, length: timedelta
) -> Lease:
    board = note_presence(session, agent, request.board, length)
    held_id = _held_job_id(session, board)
    # In order, so that two boards that claim each other's old jobs cannot deadlock.
    jobs = {each: lock_job(session, each) for each in sorted({job_id, held_id or job_id})}
    job = jobs[job_id]
    if job.target != request.board.target:
        raise Conflict(f"Job {job_id} is for {job.target}, not {request.board.target}.")

    attempt = session.scalar(select(AttemptRow).filter_by(job_id=job_id, nonce=request.nonce))
    if attempt is None:
        if held_id:
            _supersede(session, jobs[held_id], board)
        if job.state is not JobState.QUEUED:
            raise Conflict(f"Job {job_id} is {job.state} already.")
        if not takes_work(board):
            raise Conflict(f"Board {board.name} is out of service.")
        if _untrusted(session, job):
            raise Conflict(f"The submitter of job {job_id} is not trusted with hardware.")
        attempt = _start_attempt(session, job, board, request)
    elif attempt.board_id != board.id or attempt.outcome is not None:
        raise Conflict(f"That claim of job {job_id} no longer holds.")
    return _lease(session, job, attempt, length)


def _held_job_id(session: Session, board: BoardRow) -> int | None:
    return session.scalar(select(AttemptRow.job_id).filter_by(board_id=board.id, outcome=None))


def _untrusted(session: Session, job: JobRow) -> str | None:
    """Asked at each claim, since trust may be withdrawn while a job waits."""
    owner_id = session.scalar(select(SubmissionRow.owner_id).filter_by(id=job.submission_id))
    return hardware_obstacle(session, owner_id, job.target)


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
    spec = with_base_result(session, JobSpec.model_validate(job.spec))
    vector_sets = (*sets_for(session, job.scheme), *spec.vector_sets)
    return Lease(
        job_id=job.id,
        fence=attempt.fence,
        seconds=length.total_seconds(),
        spec=spec.model_copy(update={"vector_sets": vector_sets}),
    )


def _supersede(session: Session, job: JobRow, board: BoardRow) -> None:
    """A board runs one job at a time, so a new claim shows that its last one is lost."""
    lease = current_lease(session, job)
    if lease and lease.board_id == board.id:
        end_lost(session, job, lease, Outcome.SUPERSEDED)
