"""Ends a night when its jobs are done or its time is up, and tells of what is wrong."""

from collections import defaultdict
from datetime import timedelta

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from pqfarm.model.base import Model
from pqfarm.wire.nights import Cell, Status
from pqfarm.wire.submissions import JobState
from pqfarm_orchestrator.nightly.failed_seeds import keep_seed
from pqfarm_orchestrator.nightly.judging import CellVerdict, judge
from pqfarm_orchestrator.nightly.reports import night_report
from pqfarm_orchestrator.nightly.settings import NightlySettings
from pqfarm_orchestrator.nightly.starting import due_night
from pqfarm_orchestrator.queue.boards import obstacles
from pqfarm_orchestrator.queue.lifecycle import end_cancelled
from pqfarm_orchestrator.records.results import load_results
from pqfarm_orchestrator.storage.tables.jobs import JobRow
from pqfarm_orchestrator.storage.tables.nights import NightCellRow, NightRow
from pqfarm_orchestrator.webhooks.outbox import announce, last_delivery

_GRACE = timedelta(hours=1)
_CHANGES_IN_A_MESSAGE = 10


class _Changes(Model):
    night: int | None = None
    changes: tuple[Cell, ...] = ()


def close_if_over(session: Session, settings: NightlySettings) -> None:
    busy = exists().where(
        NightCellRow.night_id == NightRow.id,
        JobRow.id == NightCellRow.job_id,
        JobRow.state != JobState.DONE,
    )
    over = select(NightRow).where(NightRow.ended_at.is_(None))
    over = over.where(~busy | (NightRow.deadline <= func.now()))
    night = session.scalar(over.with_for_update(of=NightRow, skip_locked=True))
    if night is None:
        return
    cells = session.execute(
        select(NightCellRow, JobRow)
        .join(JobRow, JobRow.id == NightCellRow.job_id)
        .where(NightCellRow.night_id == night.id)
        .order_by(JobRow.id)
        .with_for_update(of=JobRow)
    ).all()
    verdicts = _judge_all(session, [job for _, job in cells], night.stopped)
    for cell, job in cells:
        found = verdicts[job.id]
        cell.status, cell.detail, cell.seed = found.status, found.detail, found.seed
        cell.in_minority = found.in_minority
        if found.seed:
            keep_seed(session, job.scheme, found.seed)
    night.ended_at = func.now()
    session.flush()
    _announce_changes(session, settings, night.id)


def missing_night(session: Session, settings: NightlySettings) -> str | None:
    """The alert, once a night is an hour late."""
    due = due_night(session, settings)
    if due is None or session.execute(select(func.now())).scalar_one() < due + _GRACE:
        return None
    return f"The night that was due at {due:%Y-%m-%d %H:%M %Z} has not started."


def alert_if_missing(session: Session, settings: NightlySettings) -> None:
    """The orchestrator watches, since it is the scheduler that may be down."""
    url, alert = settings.nightly_webhook, missing_night(session, settings)
    if url and alert and last_delivery(session, alert) is None:
        text = f"{alert} Is the scheduler running?"
        announce(session, alert, url, "night-missing", text, "/nightly", _Changes())


def _judge_all(session: Session, jobs: list[JobRow], stopped: bool) -> dict[int, CellVerdict]:
    late = [job for job in jobs if job.state is not JobState.DONE]
    no_board = obstacles(session, {job.target for job in late})
    verdicts = {}
    for job in late:
        end_cancelled(session, job)
        ending = "An admin stopped the night." if stopped else "The night's time budget ran out."
        why = no_board.get(job.target, ending)
        verdicts[job.id] = CellVerdict(Status.NOT_RUN, why)
    groups: dict[tuple[str, str], list[int]] = defaultdict(list)
    for job in jobs:
        # Two authors may give one name to two unknown schemes.
        unknown = job.spec["scheme"]["standing"] == "unknown"
        if job.id not in verdicts:
            groups[job.scheme, job.source_hash if unknown else ""].append(job.id)
    for job_ids in groups.values():
        results = load_results(session, job_ids)
        peers = list(results.values())
        verdicts |= {job_id: judge(result, peers) for job_id, result in results.items()}
    return verdicts


def _announce_changes(session: Session, settings: NightlySettings, night_id: int) -> None:
    report = night_report(session, night_id, farm_url="")
    if settings.nightly_webhook and (changes := report.changes):
        lines = [cell.change for cell in changes[:_CHANGES_IN_A_MESSAGE]]
        text = "\n".join([f"{report.title}: {report.summary}.", *lines])
        without_replay = (cell.model_copy(update={"replay": ()}) for cell in changes)
        details = _Changes(night=night_id, changes=tuple(without_replay))
        url, page = settings.nightly_webhook, f"/nightly/{night_id}"
        announce(session, "nightly", url, "night-changed", text, page, details)
