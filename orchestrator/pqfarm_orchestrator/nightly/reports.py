"""Reads nights. What has been unpublished since is left out of them."""

from collections import Counter, defaultdict
from typing import Any

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from pqfarm.model.jobs import JobSpec
from pqfarm.wire.nights import Cell, Night, NightProgress, NightReport, Status
from pqfarm.wire.submissions import JobState
from pqfarm_orchestrator.identity.visibility import IS_PUBLIC
from pqfarm_orchestrator.queue.boards import obstacles
from pqfarm_orchestrator.records.reproducing import reproducing_commands
from pqfarm_orchestrator.refusals import NotFound
from pqfarm_orchestrator.storage.tables.jobs import JobRow, SubmissionRow
from pqfarm_orchestrator.storage.tables.nights import NightCellRow, NightRow

NIGHTS_A_PAGE = 30


def list_nights(session: Session, before: int | None = None) -> list[Night]:
    newest = select(NightRow).order_by(NightRow.id.desc()).limit(NIGHTS_A_PAGE)
    nights = session.scalars(newest.where(NightRow.id < before) if before else newest).all()
    kinds = NightCellRow.night_id, NightCellRow.status
    counts: dict[int, dict[Status, int]] = defaultdict(dict)
    for night_id, status, count in session.execute(
        _public(select(*kinds, func.count()))
        .where(NightCellRow.night_id.in_([night.id for night in nights]))
        .group_by(*kinds)
    ):
        counts[night_id][status] = count
    return [_night(session, night, counts[night.id]) for night in nights]


def night_report(session: Session, night_id: int, farm_url: str) -> NightReport:
    night = session.get(NightRow, night_id, populate_existing=True)
    if night is None:
        raise NotFound(f"There is no night {night_id}.")
    found = session.execute(
        _public(select(NightCellRow, JobRow.scheme, JobRow.source_hash, JobRow.target))
        .add_columns(JobRow.state)
        .where(NightCellRow.night_id == night_id)
        .order_by(JobRow.scheme, NightCellRow.implementation, JobRow.target)
    ).all()
    stored = ("implementation", "job_id", "status", "was", "detail", "seed", "in_minority")
    cells = tuple(
        Cell(
            scheme=scheme,
            source_hash=source_hash,
            target=target,
            state=state,
            replay=_replay(session, cell, farm_url),
            **{name: getattr(cell, name) for name in stored},
        )
        for cell, scheme, source_hash, target, state in found
    )
    return NightReport(
        **dict(_night(session, night, Counter(cell.status for cell in cells))), cells=cells
    )


def _public(query: Select[Any, *tuple[Any, ...]]) -> Select[Any, *tuple[Any, ...]]:
    return (
        query.select_from(NightCellRow)
        .join(JobRow, JobRow.id == NightCellRow.job_id)
        .join(SubmissionRow, SubmissionRow.id == JobRow.submission_id)
        .where(IS_PUBLIC)
    )


def _night(session: Session, row: NightRow, counts: dict[Status, int]) -> Night:
    return Night(
        id=row.id,
        started_at=row.started_at,
        ended_at=row.ended_at,
        by_hand=row.due_at is None,
        counts=counts,
        progress=None if row.ended_at else _progress(session, row.id),
        stopped=row.stopped,
    )


def _progress(session: Session, night_id: int) -> NightProgress:
    jobs = _public(select(JobRow.state, JobRow.target)).where(NightCellRow.night_id == night_id)
    found = session.execute(jobs).all()
    blocked = obstacles(session, {job.target for job in found if job.state is JobState.QUEUED})
    states = Counter(job.state for job in found)
    return NightProgress(jobs=states, obstacles=tuple(sorted(blocked.values())))


def _replay(session: Session, cell: NightCellRow, farm_url: str) -> tuple[str, ...]:
    if cell.status is not Status.DIFFERS:
        return ()
    spec = JobSpec.model_validate(session.get_one(JobRow, cell.job_id).spec)
    *fetching, run = reproducing_commands(spec, f"{farm_url}/api/v1/jobs/{cell.job_id}/sources")
    return (*fetching, f"{run} --seed {cell.seed}" if cell.seed else run)
