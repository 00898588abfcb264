"""Reads entries. The cost follows their number, and not the length of their histories."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any

from sqlalchemy import ColumnElement, Select, Text, cast, exists, select, tuple_
from sqlalchemy import Row as ResultOfQuery
from sqlalchemy.orm import Session

from pqfarm.catalogue.schemes import catalogue
from pqfarm.model.results import Platform
from pqfarm.reports.table import Origin, Row, Table
from pqfarm_orchestrator.refusals import NotFound
from pqfarm_orchestrator.storage.tables.leaderboard import (
    STANDINGS,
    EntryResultRow,
    EntryRow,
    Obstacle,
)
from pqfarm_orchestrator.storage.tables.results import PlatformRow

HISTORY_LENGTH = 200
_ROWS_KEPT = 8_192
_NEWEST_FIRST = EntryResultRow.submission_id.desc(), EntryResultRow.job_id.desc()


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


def standings() -> Select[Any]:
    """Each entry with its newest listed result. Conditions may name entries and platforms too."""
    row = STANDINGS.c
    return (
        select(row.entry_id.label("id"), row.platform_id, row.build, row.job_id, row.created_at)
        .add_columns(row.implementation, row.author, row.project, row.obstacle)
        .add_columns(cast(row.figures, Text))
        .select_from(STANDINGS)
        # All but the ids are there to let the planner carry a condition into the view.
        .join(
            EntryRow,
            tuple_(EntryRow.id, EntryRow.platform_id, EntryRow.scheme)
            == tuple_(row.entry_id, row.platform_id, row.scheme),
        )
        .join(
            PlatformRow,
            tuple_(PlatformRow.id, PlatformRow.target, PlatformRow.epoch)
            == tuple_(row.platform_id, row.target, row.epoch),
        )
    )


def ranked_entries() -> Select[Any]:
    return standings().where(STANDINGS.c.obstacle.is_(None))


def ranked_tables(session: Session, *conditions: ColumnElement[bool]) -> list[Table]:
    """A table for each platform, the newest platform first."""
    return _tables(session, session.execute(ranked_entries().where(*conditions)))


def tables_by_name(
    session: Session, author: str | None, project: str | None, *conditions: ColumnElement[bool]
) -> list[Table] | None:
    """Of the last epoch that has the name. None if it could be any of several projects'.

    An author's second name for the same sources has no row, but has its figures.
    """
    row = STANDINGS.c
    named = standings().where(*conditions, row.author.is_not_distinct_from(author))
    named = named.where(~row.is_copy | row.obstacle.is_(None)).add_columns(row.epoch)
    found = session.execute(named).all()
    projects = {one.project for one in found}
    if project is None and None not in projects:
        if len(projects) > 1:
            return None
        project = next(iter(projects), None)
    found = [one for one in found if one.project == project]
    epoch = max((one.epoch for one in found), default=None)
    shown = (None, Obstacle.DUPLICATE)
    return _tables(session, (one for one in found if one.epoch == epoch and one.obstacle in shown))


def _tables(session: Session, found: Iterable[ResultOfQuery[*tuple[Any, ...]]]) -> list[Table]:
    rows: dict[int, list[Row]] = {}
    for one in sorted(found, key=lambda one: one.id):
        rows.setdefault(one.platform_id, []).append(_ranked_row(one))
    platforms = select(PlatformRow).where(PlatformRow.id.in_(rows)).order_by(PlatformRow.id.desc())
    return [
        Table(origin=_origin(platform), rows=tuple(rows[platform.id]))
        for platform in session.scalars(platforms)
    ]


def ranked_targets(session: Session, epoch: int) -> list[str]:
    has_listed = exists().where(
        EntryRow.platform_id == PlatformRow.id,
        EntryResultRow.entry_id == EntryRow.id,
        EntryResultRow.listed,
    )
    targets = select(PlatformRow.target).where(PlatformRow.epoch == epoch, has_listed)
    return sorted(set(session.scalars(targets)))


def find_entry(session: Session, entry_id: int) -> Entry:
    """An entry with nothing published gets the same answer as one that never was."""
    results = session.execute(
        select(EntryResultRow.job_id, EntryResultRow.created_at, cast(EntryResultRow.figures, Text))
        .where(EntryResultRow.entry_id == entry_id, EntryResultRow.listed)
        .order_by(*_NEWEST_FIRST)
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
    origin = _origin(entry.platform)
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


@lru_cache(maxsize=_ROWS_KEPT)
def _ranked_row(found: ResultOfQuery[*tuple[Any, ...]]) -> Row:
    """Kept by all that the database said of it, so it cannot go stale."""
    row = Row.model_validate_json(found.figures)
    facts = {"id": str(found.id), "author": found.author, "build": found.build}
    facts |= {"implementation": found.implementation, "project": found.project}
    facts |= {"job_id": found.job_id, "measured_at": found.created_at}
    if known := catalogue().get(row.scheme):
        facts |= {"standing": known.scheme.standing, "nist_level": known.scheme.nist_level}
    return row.model_copy(update=facts)


def _origin(row: PlatformRow) -> Origin:
    return Origin.of(Platform.model_validate(row, from_attributes=True))
