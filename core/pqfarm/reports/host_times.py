"""What a result from a host shows beyond its cycles."""

from collections.abc import Iterator, Sequence

from pqfarm.model.results import JobResult
from pqfarm.reports.comparison_text import Grid
from pqfarm.reports.table import Origin, Row
from pqfarm.reports.units import duration, mebibytes, three_digits


def time_grid(origin: Origin, results: Sequence[JobResult]) -> Grid:
    headings = ["implementation", "operation", "time", "quartiles", "a second", "peak memory"]
    return Grid(headings, [row for result in results for row in _time_rows(origin, result)])


def _time_rows(origin: Origin, result: JobResult) -> Iterator[list[str]]:
    peak = result.host.peak_memory_bytes if result.host else None
    name, memory = Row.of(result).name, mebibytes(peak) if peak else ""
    for operation, figures in result.operations.items():
        if (cycles := figures.cycles) and (seconds := origin.seconds(cycles.median)):
            quartiles = (duration(origin.seconds(one) or 0) for one in (cycles.q1, cycles.q3))
            rate = three_digits(1 / seconds)
            yield [name, operation, duration(seconds), " to ".join(quartiles), rate, memory]
            name = memory = ""
    for step, nanoseconds in result.host.steps.items() if result.host else ():
        yield ["", f"({step})", duration(nanoseconds / 1e9), "", "", ""]
