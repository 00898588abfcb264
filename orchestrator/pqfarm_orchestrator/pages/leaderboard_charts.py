"""The geometry of the leaderboard's two charts."""

from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest

from pqfarm.reports.ranking import Metric, pareto_front
from pqfarm.reports.table import Row
from pqfarm_orchestrator.leaderboard.entries import Version
from pqfarm_orchestrator.leaderboard.views import Ranking
from pqfarm_orchestrator.pages.axes import Axis

_LABEL_HEIGHT = 13
_LETTER_WIDTH = 6.6
_MOST_MARKS = 30
"""More would overlap."""


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    row: Row
    on_front: bool
    labelled: bool


@dataclass(frozen=True)
class Scatter:
    metric: Metric
    ram: Axis
    cycles: Axis
    dots: list[Dot]
    front: str
    """An SVG path, in steps."""


def cycles_against_ram(ranking: Ranking) -> Scatter | None:
    metric = ranking.metric if ranking.metric.counts_cycles else Metric.CYCLES
    rows = [
        ((float(ram), cycles), row)
        for row in (placed.row for placed in ranking.places)
        if (ram := row.ram_bytes) and (cycles := ranking.scale.score(row, metric))
    ]
    if len(rows) < 2:
        return None
    across = Axis.spanning((point[0] for point, _ in rows), 64, 1180, logarithmic=True)
    up = Axis.spanning((point[1] for point, _ in rows), 286, 12, logarithmic=True)
    front = pareto_front(point for point, _ in rows)
    places = [(across.at(ram), up.at(cycles)) for (ram, cycles), _ in rows]
    dots: list[Dot] = []
    labelled: list[Dot] = []
    for point, row in sorted(rows, key=lambda pair: pair[0] not in front):
        x, y = across.at(point[0]), up.at(point[1])
        room = len(labelled) < 24 and _has_room(x, y, row, labelled, across.end)
        room = room and (point in front or not _covers(x, y, row, places))
        dots.append(Dot(x, y, row, point in front, room))
        labelled += dots[-1:] if room else []
    steps = "".join(f"H{across.at(ram)}V{up.at(cycles)}" for ram, cycles in front)
    return Scatter(metric, across, up, dots, f"M{across.at(front[0][0])} {up.end}{steps}H1180")


def _has_room(x: float, y: float, row: Row, labelled: Sequence[Dot], edge: float) -> bool:
    end = x + 10 + len(row.name) * _LETTER_WIDTH
    return end < edge + 20 and not any(
        abs(other.y - y) < _LABEL_HEIGHT
        and other.x < end
        and x < other.x + 10 + len(other.row.name) * _LETTER_WIDTH
        for other in labelled
    )


def _covers(x: float, y: float, row: Row, places: Sequence[tuple[float, float]]) -> bool:
    end = x + 12 + len(row.name) * _LETTER_WIDTH
    return any(x + 4 < left < end and y - 18 < top < y - 2 for left, top in places)


@dataclass(frozen=True)
class Series:
    metric: Metric
    values: Axis
    line: str
    """The points of an SVG polyline."""
    marks: list[tuple[float, float, int, Version]]
    """The ends and the largest changes, each with its place, value and version, oldest first."""
    paired: bool
    """The values are thousandths of the reference's time."""


def history_of(versions: Sequence[Version], metric: Metric) -> Series | None:
    rows = [(one, one.row) for one in reversed(versions) if one.row]
    ratios = [_thousandths(row, metric) for _, row in rows]
    # The reference's own ratio is always 1, so its raw times say more.
    paired = None not in ratios and set(ratios) != {1000}
    values = ratios if paired else [metric.of(row) for _, row in rows]
    known = [(value, one) for value, (one, _) in zip(values, rows, strict=True) if value]
    if not known:
        return None
    up = Axis.spanning((value for value, _ in known), 130, 8)
    gap = 300 / max(len(known) - 1, 1)
    heights = {value: up.at(value) for value in {value for value, _ in known}}
    last = len(known) - 1
    places = [(366 - gap * (last - at), heights[value]) for at, (value, _) in enumerate(known)]
    changes = {at: abs(known[at][0] - known[at - 1][0]) for at in range(1, last)}
    largest = nlargest(_MOST_MARKS, filter(changes.get, changes), key=changes.__getitem__)
    marks = [
        (round(places[at][0], 1), places[at][1], *known[at]) for at in sorted({0, last, *largest})
    ]
    return Series(metric, up, " ".join(f"{x:.1f},{y}" for x, y in places), marks, paired)


def _thousandths(row: Row, metric: Metric) -> int | None:
    if not (metric.counts_cycles and metric.operation):
        return None
    ratio = row.figures(metric.operation).ratio_to_reference
    return round(ratio * 1000) if ratio else None
