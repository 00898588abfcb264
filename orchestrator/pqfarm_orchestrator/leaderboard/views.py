"""A view of the leaderboard: all that its address says, and the rankings that it then shows."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from pydantic import BaseModel, Field, model_validator
from sqlalchemy.orm import Session

from pqfarm.model.base import Slug
from pqfarm.model.epoch import EPOCH
from pqfarm.model.results import Source
from pqfarm.model.schemes import Kind
from pqfarm.reports.charts import pareto_chart
from pqfarm.reports.ranking import Metric, Placed, Scale, metrics_of, rank
from pqfarm.reports.table import Name, Origin, Row, Table
from pqfarm_orchestrator.leaderboard.entries import ranked_tables, ranked_targets
from pqfarm_orchestrator.leaderboard.published import published_names, published_tables
from pqfarm_orchestrator.storage.tables.results import PlatformRow


class View(BaseModel):
    target: Slug | None = Field(None, description="Or the name of a published table.")
    kind: Kind | None = None
    scheme: Name | None = None
    level: int | None = Field(None, ge=0, le=5, description="NIST's security category.")
    ram: float | None = Field(
        None,
        gt=0,
        lt=2**40,
        description="Fits in so many KB, of 1,024, with keys and a ciphertext or signature.",
    )
    compiler: Name | None = None
    build: Name | None = Field(None, description="Build options, as a row gives them.")
    symmetric_library: Slug | None = Field(None, description="The start of its hash.")
    epoch: int = Field(EPOCH, ge=1, lt=2**31)
    sort: Metric = Metric.CYCLES

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, given: dict[str, Any]) -> dict[str, Any]:
        """A form sends the fields that were left empty too."""
        return {name: value for name, value in given.items() if value not in ("", None)}

    def admits(self, row: Row) -> bool:
        wanted = (self.kind, self.scheme, self.level, self.compiler, self.build)
        has = (row.kind, row.scheme, row.nist_level, row.compiler, row.build)
        if any(one not in (None, other) for one, other in zip(wanted, has, strict=True)):
            return False
        if not (row.symmetric_library or "").startswith(self.symmetric_library or ""):
            return False
        if not self.ram:
            return True
        return (needs := row.ram_with_buffers_bytes) is not None and needs <= self.ram * 1024

    def query(self, **changes: object) -> str:
        """The same view always has the same address."""
        chosen = self.model_dump(mode="json", exclude_defaults=True) | changes
        if self.ram and self.ram.is_integer() and "ram" not in changes:
            chosen["ram"] = int(self.ram)
        return urlencode({name: value for name, value in chosen.items() if value is not None})


@dataclass(frozen=True)
class Ranking:
    origin: Origin
    kind: Kind
    metric: Metric
    scale: Scale
    places: list[Placed]

    @property
    def timed_metric(self) -> Metric:
        return self.metric if self.metric.counts_cycles else Metric.CYCLES

    def chart(self) -> str | None:
        return pareto_chart([one.row for one in self.places], self.scale, self.timed_metric)


def tables_for(session: Session, view: View) -> list[Table]:
    """Unfiltered, for a host's scale must not change with the filter."""
    conditions = [PlatformRow.epoch == view.epoch]
    if view.target:
        conditions.append(PlatformRow.target == view.target)
    tables = ranked_tables(session, *conditions) + published_tables(session, view.target)
    by_source = list(Source)
    return sorted(tables, key=lambda one: (by_source.index(one.origin.source), one.origin.name))


def filter_choices(session: Session, tables: list[Table], view: View) -> dict[str, list[object]]:
    """What each filter offers: the values that rows have, and the one that is chosen."""
    rows = [row for table in tables for row in table.rows]
    present: dict[str, set[object]] = {
        "kind": set(Kind),
        "scheme": {row.scheme for row in rows if view.kind in (None, row.kind)},
        "level": {row.nist_level for row in rows},
        "compiler": {row.compiler for row in rows},
        "build": {row.build for row in rows},
    }
    offered = {
        name: sorted((values | {getattr(view, name)}) - {None, ""}, key=str)
        for name, values in present.items()
    }
    return offered | {"target": [*ranked_targets(session, view.epoch), *published_names(session)]}


def rankings(table: Table, view: View) -> Iterator[Ranking]:
    scale = Scale(table.rows)
    admitted = [row for row in table.rows if view.admits(row)]
    for kind in Kind:
        if rows := [row for row in admitted if row.kind is kind]:
            metric = view.sort if view.sort in metrics_of(kind) else Metric.CYCLES
            yield Ranking(table.origin, kind, metric, scale, rank(rows, metric, scale))


def as_viewed(table: Table, view: View, ranked: bool) -> Table:
    """Filtered, and in the order of the ranking or in its own."""
    if not ranked:
        return Table(origin=table.origin, rows=tuple(filter(view.admits, table.rows)))
    rows = (
        placed.row.model_copy(update={"ranked_as": one.scale.adjusted(placed.row, one.metric)})
        for one in rankings(table, view)
        for placed in one.places
    )
    return Table(origin=table.origin, rows=tuple(rows))
