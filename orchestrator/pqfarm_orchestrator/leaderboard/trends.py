"""How an entry's figures moved from run to run."""

from collections.abc import Iterator

from pqfarm.model.schemes import Kind
from pqfarm.reports.charts import Point, Trend
from pqfarm.reports.ranking import Metric
from pqfarm.reports.table import Row
from pqfarm_orchestrator.leaderboard.entries import Entry, Version

_MEMORY = (Metric.STACK, Metric.RAM, Metric.CODE)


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
