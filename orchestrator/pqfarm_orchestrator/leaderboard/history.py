"""One entry: its published runs, and how its figures moved from one to the next."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Text, cast, select
from sqlalchemy.orm import Session

from pqfarm.model.schemes import Kind
from pqfarm.reports.charts import Point, Trend
from pqfarm.reports.ranking import Metric
from pqfarm.reports.table import Origin, Row, Table
from pqfarm_orchestrator.leaderboard.entries import origin_of, ranked_tables
from pqfarm_orchestrator.refusals import NotFound
from pqfarm_orchestrator.storage.tables.leaderboard import EntryResultRow, EntryRow

HISTORY_LENGTH = 200
_MEMORY = (Metric.STACK, Metric.RAM, Metric.CODE)


@dataclass(frozen=True)
class Version:
    job_id: int
    measured_at: datetime
    row: Row | None
    """None if it failed."""


@dataclass(frozen=True)
class Entry:
    id: int
    scheme: str
    implementation: str
    author: str | None
    project: str | None
    origin: Origin
    history: list[Version]
    """Newest first."""

    @property
    def row(self) -> Row | None:
        return self.history[0].row


def find_entry(session: Session, entry_id: int) -> Entry:
    """An entry with nothing published gets the same answer as one that never was."""
    results = session.execute(
        select(EntryResultRow.job_id, EntryResultRow.created_at, cast(EntryResultRow.figures, Text))
        .where(EntryResultRow.entry_id == entry_id, EntryResultRow.listed)
        .order_by(EntryResultRow.submission_id.desc(), EntryResultRow.job_id.desc())
        .limit(HISTORY_LENGTH)
    )
    history = [
        Version(job_id, when, Row.model_validate_json(figures) if figures else None)
        for job_id, when, figures in results
    ]
    if not history:
        raise NotFound(f"There is no entry {entry_id} on the leaderboard.")
    entry = session.get_one(EntryRow, entry_id)
    author = entry.owner.name if entry.owner else None
    project = entry.project.public_name if entry.project else None
    origin = origin_of(entry.platform)
    return Entry(entry.id, entry.scheme, entry.implementation, author, project, origin, history)


def on_other_platforms(session: Session, entry_id: int) -> list[Table]:
    """The same implementation on other targets, and in other epochs."""
    entry = session.get_one(EntryRow, entry_id)
    return ranked_tables(
        session,
        EntryRow.id != entry.id,
        EntryRow.scheme == entry.scheme,
        EntryRow.implementation == entry.implementation,
        EntryRow.owner_id.is_not_distinct_from(entry.owner_id),
        EntryRow.project_id.is_not_distinct_from(entry.project_id),
    )


def entry_trends(entry: Entry, kind: Kind) -> Iterator[Trend]:
    runs = [(one, one.row) for one in reversed(entry.history) if one.row]
    for metric in (*map(Metric, kind.operations), *_MEMORY):
        values = [_thousandths(row, metric) for _, row in runs]
        unit = "thousandths of the reference's time"
        # The reference's own ratio is always 1, so its raw times say more.
        if None in values or set(values) == {1000}:
            values = [metric.of(row) for _, row in runs]
            unit = entry.origin.unit if metric.counts_cycles else "bytes"
        points = [_point(run, value) for (run, _), value in zip(runs, values, strict=True) if value]
        if points:
            yield Trend(metric.heading, unit, points)


def _point(run: Version, value: int) -> Point:
    day = str(run.measured_at.date())
    return Point(value, day, f"{value:,}, {day}", f"/jobs/{run.job_id}")


def _thousandths(row: Row, metric: Metric) -> int | None:
    ratio = row.figures(metric.operation).ratio_to_reference if metric.operation else None
    return round(ratio * 1000) if ratio else None
