"""Reads entries. The cost follows their number, and not the length of their histories."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from sqlalchemy import ColumnElement, Select, Text, cast, exists, func, select, tuple_
from sqlalchemy import Row as ResultOfQuery
from sqlalchemy.orm import Session

from pqfarm.catalogue.schemes import catalogue
from pqfarm.model.results import Platform
from pqfarm.reports.table import Origin, Row, Table
from pqfarm_orchestrator.storage.tables.leaderboard import (
    STANDINGS,
    EntryResultRow,
    EntryRow,
)
from pqfarm_orchestrator.storage.tables.results import PlatformRow, ResultRow

_ROWS_KEPT = 8_192


def standings() -> Select[Any]:
    """Each entry with its newest listed result. Conditions may name entries and platforms too."""
    row = STANDINGS.c
    # Figures that were stored by an earlier release do not hold the flags.
    flags = select(func.array_to_string(ResultRow.flags, "\n")).where(
        ResultRow.job_id == row.job_id
    )
    return (
        select(row.entry_id.label("id"), row.platform_id, row.build, row.job_id, row.created_at)
        .add_columns(row.implementation, row.author, row.project, row.obstacle)
        .add_columns(cast(row.figures, Text), flags.scalar_subquery().label("flags"))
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
    return as_tables(session, session.execute(ranked_entries().where(*conditions)))


def as_tables(session: Session, found: Iterable[ResultOfQuery[*tuple[Any, ...]]]) -> list[Table]:
    rows: dict[int, list[Row]] = {}
    for one in sorted(found, key=lambda one: one.id):
        rows.setdefault(one.platform_id, []).append(_ranked_row(one))
    platforms = select(PlatformRow).where(PlatformRow.id.in_(rows)).order_by(PlatformRow.id.desc())
    return [
        Table(origin=origin_of(platform), rows=tuple(rows[platform.id]))
        for platform in session.scalars(platforms)
    ]


def ranked_platforms(session: Session, epoch: int) -> list[tuple[str, str]]:
    """The target and the CPU of each."""
    has_listed = exists().where(
        EntryRow.platform_id == PlatformRow.id,
        EntryResultRow.entry_id == EntryRow.id,
        EntryResultRow.listed,
    )
    found = select(PlatformRow.target, PlatformRow.cpu).where(
        PlatformRow.epoch == epoch, has_listed
    )
    return [(target, cpu) for target, cpu in session.execute(found)]


@lru_cache(maxsize=_ROWS_KEPT)
def _ranked_row(found: ResultOfQuery[*tuple[Any, ...]]) -> Row:
    """Kept by all that the database said of it, so it cannot go stale."""
    row = Row.model_validate_json(found.figures)
    facts = {"id": str(found.id), "author": found.author, "build": found.build}
    facts |= {"implementation": found.implementation, "project": found.project}
    facts |= {"job_id": found.job_id, "measured_at": found.created_at}
    facts |= {"compiler_flags": tuple((found.flags or "").splitlines())}
    if known := catalogue().get(row.scheme):
        facts |= {"standing": known.scheme.standing, "nist_level": known.scheme.nist_level}
    return row.model_copy(update=facts)


def origin_of(row: PlatformRow) -> Origin:
    return Origin.of(Platform.model_validate(row, from_attributes=True))
