"""Time against RAM, as SVG. It takes its colours from the page's style sheet, by class."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pqfarm.model.labels import Label, LabelValue, warning_labels
from pqfarm.reports.ranking import pareto_front
from pqfarm.reports.standings import Ranking
from pqfarm.reports.svg import Axis, add, as_text, draw_levels, picture
from pqfarm.reports.table import Row

_LETTER_WIDTH = 6.8
_LINE = 13
_MOST_NAMES = 24
_LEFT, _TOP, _BOTTOM = 46, 24, 286


@dataclass(frozen=True)
class _Dot:
    x: float
    y: float
    row: Row
    on_front: bool


@dataclass(frozen=True)
class _Name:
    dot: _Dot
    left: float
    right: float
    baseline: float

    def covers(self, other: "_Name") -> bool:
        beside = other.right + 4 < self.left or self.right + 4 < other.left
        return abs(other.baseline - self.baseline) < _LINE and not beside

    def hides(self, dot: _Dot) -> bool:
        return self.left - 5 < dot.x < self.right + 5 and -5 < self.baseline - dot.y < _LINE + 1


def pareto_chart(ranking: Ranking, width: int) -> str | None:
    """None unless two rows have both figures."""
    plotted = [
        ((float(ram), cycles), row)
        for row in ranking.rows
        if (ram := ranking.ram_metric.of(row))
        and (cycles := ranking.scale.score(row, ranking.timed_metric))
    ]
    if len(plotted) < 2:
        return None
    across = Axis.spanning((ram for (ram, _), _ in plotted), _LEFT, width - 16, logarithmic=True)
    up = Axis.spanning((cycles for (_, cycles), _ in plotted), _BOTTOM, _TOP, logarithmic=True)
    front = pareto_front(point for point, _ in plotted)
    plotted.sort(key=lambda pair: (pair[0] not in front, pair[0][1]))
    dots = [_Dot(across.at(at[0]), up.at(at[1]), row, at in front) for at, row in plotted]

    leaders = ", ".join(dot.row.name for dot in dots if dot.on_front)
    chart = picture(viewBox=f"0 0 {width} 324", role="img", aria_label=f"On the line: {leaders}")
    draw_levels(chart, up, across.start, across.end)
    for x, label in across.ticks:
        add(chart, "path", class_="grid", d=f"M{x} {up.end}V{up.start}")
        add(chart, "text", label, x=x, y=302, text_anchor="middle")
    add(chart, "text", ranking.origin.unit, x=0, y=12)
    add(
        chart,
        "text",
        f"{ranking.ram_metric.heading}, bytes",
        x=across.end,
        y=320,
        text_anchor="end",
    )
    stairs = "".join(f"H{across.at(ram)}V{up.at(cycles)}" for ram, cycles in front)
    add(chart, "path", class_="line", d=f"M{across.at(front[0][0])} {up.end}{stairs}H{across.end}")
    for dot in reversed(dots):
        look, radius = ("front", 5) if dot.on_front else ("behind", 4)
        look += " leaks" if leaks(dot.row) else ""
        tooltip = ", ".join([dot.row.name, *map(": ".join, warning_labels(dot.row.labels).items())])
        add(add(chart, "circle", class_=look, cx=dot.x, cy=dot.y, r=radius), "title", tooltip)
    for name in _names(dots, width):
        look = "name" if name.dot.on_front else "also"
        at_end = name.right < name.dot.x
        place = {"x": name.right, "text_anchor": "end"} if at_end else {"x": name.left}
        add(chart, "text", name.dot.row.name, class_=look, y=name.baseline, **place)
    return as_text(chart)


def leaks(row: Row) -> bool:
    return row.labels.get(Label.CONSTANT_TIME) == LabelValue.LEAKS


def _names(dots: Sequence[_Dot], width: int) -> list[_Name]:
    """The fastest is named first. No name covers another, and only one on the front hides a dot."""
    named: list[_Name] = []
    for dot in dots[: 2 * _MOST_NAMES]:
        free = [one for one in _places(dot, width) if not any(map(one.covers, named))]
        clear = [
            one for one in free if not any(one.hides(each) for each in dots if each is not dot)
        ]
        named += (clear or (free if dot.on_front else []))[:1]
    return named[:_MOST_NAMES]


def _places(dot: _Dot, width: int) -> Iterator[_Name]:
    length = len(dot.row.name) * _LETTER_WIDTH
    beside = [one for one in (dot.x + 8, dot.x - 8 - length) if _LEFT <= one <= width - length]
    for baseline in (dot.y - 7, dot.y + 15):
        for left in beside or [max(0, min(dot.x - length / 2, width - length))]:
            yield _Name(dot, left, left + length, baseline)
