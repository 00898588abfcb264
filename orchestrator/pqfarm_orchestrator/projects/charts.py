"""The geometry of a branch's charts: one for each figure, with its steps marked."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pqfarm.gate.changes import Metric
from pqfarm.gate.steps import Step
from pqfarm.gate.wording import name_of
from pqfarm.results import Source
from pqfarm.schemes import Operation
from pqfarm_orchestrator.pages.axes import Axis
from pqfarm_orchestrator.pages.wording import unit
from pqfarm_orchestrator.projects.history import Entry, Run
from pqfarm_orchestrator.projects.tables import CommitRow
from pqfarm_orchestrator.results.tables import ResultRow

_LEFT, _RIGHT, _BOTTOM, _TOP = 66, 362, 122, 10
_Figure = tuple[Metric, Operation | None]


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    value: int
    commit: CommitRow
    step: Step | None
    joined: bool
    """False where the platform or the effort changed, so that no line invites a comparison."""


@dataclass(frozen=True)
class Chart:
    name: str
    unit: str
    values: Axis
    points: list[Point]


def charts_of(
    series: Sequence[tuple[Entry, Run]], results: Mapping[int, ResultRow]
) -> Iterator[Chart]:
    """`series` is oldest first."""
    passed = [(entry, run, results[run.job_id]) for entry, run in series if run.job_id in results]
    if not passed or not (platform := passed[-1][2].platform):
        return
    paired = platform.source is Source.HOST and all(
        one.ratio_to_reference for _, _, result in passed for one in result.measurements
    )
    time = "thousandths of the reference's time" if paired else f"mean {unit(platform.counter)}"
    figures = [_figures(result, paired) for _, _, result in passed]
    gap = (_RIGHT - _LEFT) / max(len(passed) - 1, 1)
    for figure in figures[-1]:
        axis = Axis.spanning((one[figure] for one in figures if figure in one), _BOTTOM, _TOP)
        points, last_origin = [], None
        for place, ((entry, run, result), values) in enumerate(zip(passed, figures, strict=True)):
            if figure in values:
                x, value = round(_RIGHT - gap * (len(passed) - 1 - place), 1), values[figure]
                step, origin = _step_at(entry, run, figure), (result.platform_id, result.effort)
                joined, last_origin = origin == last_origin, origin
                points.append(Point(x, axis.at(value), value, entry.commit, step, joined))
        yield Chart(name_of(*figure), time if figure[0] is Metric.CYCLES else "bytes", axis, points)


def _figures(result: ResultRow, paired: bool) -> dict[_Figure, int]:
    measured = sorted(result.measurements, key=lambda one: list(Operation).index(one.operation))
    figures: dict[_Figure, int] = {}
    for one in measured:
        ratio = one.ratio_to_reference if paired else None
        figures[Metric.CYCLES, one.operation] = round(ratio * 1000) if ratio else one.mean
    if result.text_bytes is None:
        return figures  # Code in a process of its own has only its time.
    figures |= {(Metric.STACK, one.operation): one.stack_bytes or 0 for one in measured}
    text, data, bss = (result.text_bytes, result.data_bytes or 0, result.bss_bytes or 0)
    if measured:
        deepest = max((one.stack_bytes or 0) + (one.heap_bytes or 0) for one in measured)
        figures[Metric.RAM, None] = data + bss + deepest
    return figures | {(Metric.SIZE, None): text + data}


def _step_at(entry: Entry, run: Run, figure: _Figure) -> Step | None:
    key = run.scheme, run.implementation, run.target, figure[1], figure[0]
    return next((step for step in reversed(entry.steps) if step.key == key), None)
