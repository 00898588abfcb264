"""The text of a ranking's cells. A page has thousands, and Python writes them faster than Jinja."""

from pqfarm.model.schemes import Kind
from pqfarm.reports.ranking import Metric
from pqfarm.reports.table import Row
from pqfarm.reports.units import duration, three_digits, times
from pqfarm_orchestrator.leaderboard.views import Ranking
from pqfarm_orchestrator.pages.wording import number

_BYTES = (Metric.STACK, Metric.RAM, Metric.CODE, Metric.PUBLIC_KEY, Metric.SECRET_KEY)

_Cell = tuple[str, list[str]]
"""A figure, and the lines of small print below it."""


def cells(row: Row, ranking: Ranking) -> list[_Cell]:
    """Each operation's count and the total, with what they come to in time. Then the bytes."""
    timed = *map(Metric, row.kind.operations), Metric.CYCLES
    output = Metric.CIPHERTEXT if row.kind is Kind.KEM else Metric.SIGNATURE
    needed = row.ram_with_buffers_bytes
    return [_speed(row, one, ranking) for one in timed] + [
        (number(one.of(row)), [f"{needed:,} with keys"] if needed and one is Metric.RAM else [])
        for one in (*_BYTES, output)
    ]


def _speed(row: Row, metric: Metric, ranking: Ranking) -> _Cell:
    cycles = metric.of(row)
    ratio = row.figures(metric.operation).ratio_to_reference if metric.operation else None
    parts = [times(ratio)] if ratio else []
    if seconds := ranking.origin.seconds(cycles):
        parts += [duration(seconds), f"{three_digits(1 / seconds)}/s"]
    lines = [" · ".join(parts)] if parts else []
    if row.constructor_cycles and not metric.operation:
        lines.append(f"{row.constructor_cycles:,} in constructors")
    if metric is ranking.metric and (adjusted := ranking.scale.adjusted(row, metric)):
        lines.append(f"counts as {adjusted:,}")
    return number(cycles), lines
