from collections.abc import Collection

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session, defer

from pqfarm.model.results import Stage
from pqfarm.wire.submissions import Job, JobState
from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.identity.visibility import own_submission, visible_to
from pqfarm_orchestrator.queue.boards import obstacles
from pqfarm_orchestrator.queue.lifecycle import end_cancelled, lock_job
from pqfarm_orchestrator.queue.turns import places_in_queue
from pqfarm_orchestrator.records.results import load_results
from pqfarm_orchestrator.refusals import NotFound
from pqfarm_orchestrator.storage.tables.jobs import AttemptRow, JobRow, SubmissionRow


def visible_job(session: Session, viewer: Caller | None, job_id: int) -> JobRow:
    found = (
        select(JobRow)
        .join(SubmissionRow, SubmissionRow.id == JobRow.submission_id)
        .where(JobRow.id == job_id, visible_to(viewer))
    )
    if job := session.scalar(found):
        return job
    raise NotFound(f"There is no job {job_id}, or it is private.")


def find_job(session: Session, viewer: Caller | None, job_id: int) -> Job:
    if jobs := find_jobs(session, JobRow.id == visible_job(session, viewer, job_id).id):
        return jobs[0]
    raise NotFound(f"Job {job_id} has just been deleted.")


def find_jobs(session: Session, condition: ColumnElement[bool]) -> list[Job]:
    rows = session.scalars(
        select(JobRow).where(condition).order_by(JobRow.id).options(defer(JobRow.spec))
    ).all()
    attempts = find_attempts(session, [row.id for row in rows])
    latest = {attempt.job_id: attempt for attempt in attempts}
    results = load_results(session, [row.id for row in rows if row.state is JobState.DONE])
    places = places_in_queue(session, rows)
    blocked = obstacles(session, {row.target for row in rows if row.state is JobState.QUEUED})

    def describe(row: JobRow) -> Job:
        attempt, result = latest.get(row.id), results.get(row.id)
        live = attempt if row.state is JobState.RUNNING else None
        return Job(
            id=row.id,
            submission_id=row.submission_id,
            scheme=row.scheme,
            implementation=row.implementation,
            target=row.target,
            state=row.state,
            place_in_queue=places.get(row.id),
            obstacle=blocked.get(row.target) if row.state is JobState.QUEUED else None,
            attempts=attempt.fence if attempt else 0,
            stages=result.stages if result else live.stages if live else {},
            running_stage=Stage(live.running_stage) if live and live.running_stage else None,
            result=result,
        )

    return list(map(describe, rows))


def find_attempts(session: Session, job_ids: Collection[int]) -> list[AttemptRow]:
    return list(
        session.scalars(
            select(AttemptRow).where(AttemptRow.job_id.in_(job_ids)).order_by(AttemptRow.fence)
        )
    )


def cancel_job(session: Session, caller: Caller, job_id: int) -> Job:
    own_submission(session, caller, visible_job(session, caller, job_id).submission_id)
    job = lock_job(session, job_id)
    if job.state is not JobState.DONE:
        end_cancelled(session, job)
    return find_job(session, caller, job_id)
