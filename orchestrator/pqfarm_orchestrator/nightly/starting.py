"""Queues a night's jobs."""

import secrets
from datetime import datetime, timedelta

from sqlalchemy import exists, false, func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from pqfarm.catalogue.targets import targets
from pqfarm.model.jobs import JobSpec
from pqfarm.model.results import Effort
from pqfarm.model.vectors import VectorSet
from pqfarm.wire.nights import Status
from pqfarm_orchestrator.nightly.settings import NightlySettings
from pqfarm_orchestrator.nightly.subjects import published_subjects
from pqfarm_orchestrator.queue.own_jobs import current_spec, queue_own_job
from pqfarm_orchestrator.records.sources import keep_sources
from pqfarm_orchestrator.storage.database import AdvisoryLock
from pqfarm_orchestrator.storage.tables.boards import BoardRow
from pqfarm_orchestrator.storage.tables.jobs import JobRow, SubmissionRow
from pqfarm_orchestrator.storage.tables.nights import NightCellRow, NightRow

PRIORITY = -50
_MOST_SEEDS = 32
_SEED_BUDGET_CYCLES = 10**10


def due_night(session: Session, settings: NightlySettings) -> datetime | None:
    """When the next night should have started. None is due until something is published."""
    due = settings.last_due(session.execute(select(func.now())).scalar_one())
    if due is None or session.scalar(select(exists().where(NightRow.due_at >= due))):
        return None
    return due if session.scalar(select(exists().where(SubmissionRow.published_at < due))) else None


def start_night(session: Session, settings: NightlySettings, due: datetime | None) -> int | None:
    """Returns its id, or None if that night has started or another is still running."""
    deadline = func.now() + timedelta(hours=settings.nightly_hours)
    # Asked first, since an insert that conflicts would still use up a number.
    AdvisoryLock.START_NIGHT.take(session)
    has_started = NightRow.due_at == due if due else false()
    if session.scalar(select(exists().where(NightRow.ended_at.is_(None) | has_started))):
        return None
    new = insert(NightRow).values(due_at=due, deadline=deadline)
    night_id = session.scalars(new.returning(NightRow.id)).one()
    keep_sources(session)
    seeds = tuple(secrets.token_hex(16) for _ in range(_MOST_SEEDS))
    before, farm_targets = _last_statuses(session), _targets(session)
    planned = [
        (subject, _spec(today, target, seeds), before.get((today.scheme.id, subject.name, target)))
        for subject in published_subjects(session)
        if (today := current_spec(session, subject.job, subject.bundled))
        for target in farm_targets
    ]
    # What the budget left out goes first, and then the quick before the slow.
    planned.sort(key=lambda one: (one[2] is not Status.NOT_RUN, one[1].scheme.deadline_cycles))
    for subject, spec, was in planned:
        job = queue_own_job(session, subject.job.submission_id, spec, PRIORITY)
        cell = {"implementation": subject.name, "status": Status.WAITING, "was": was}
        session.add(NightCellRow(job_id=job.id, night_id=night_id, **cell))
    return night_id


def _spec(spec: JobSpec, target: str, seeds: tuple[str, ...]) -> JobSpec:
    count = max(1, _SEED_BUDGET_CYCLES // spec.scheme.deadline_cycles)
    options = spec.options.model_copy(update={"effort": Effort.STANDARD, "seeds": ()})
    fresh = VectorSet(name="tonight's seeds", seeds=seeds[:count])
    return spec.model_copy(update={"target": target, "options": options, "vector_sets": (fresh,)})


def _targets(session: Session) -> list[str]:
    """Boards that are offline count, since a farm that has just come back has no others."""
    present = session.scalars(select(BoardRow.target).where(BoardRow.retired_at.is_(None)))
    return sorted(set(present) & set(targets()))


def _last_statuses(session: Session) -> dict[tuple[str, str, str], Status]:
    last = select(func.max(NightRow.id)).where(NightRow.ended_at.is_not(None)).scalar_subquery()
    cells = (
        select(JobRow.scheme, NightCellRow.implementation, JobRow.target, NightCellRow.status)
        .join(JobRow, JobRow.id == NightCellRow.job_id)
        .where(NightCellRow.night_id == last)
    )
    return {(scheme, name, target): was for scheme, name, target, was in session.execute(cells)}
