"""From pairs of figures to a table of errors."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from pqfarm.model.operations import Operation

CLOSE_PERCENT = 5
CLOSE_BYTES = 128


@dataclass(frozen=True)
class Point:
    """One operation of one implementation."""

    family: str
    scheme: str
    implementation: str
    operation: Operation
    published_cycles: int
    model_cycles: int
    published_stack: int | None
    model_stack: int | None

    @property
    def error_percent(self) -> float:
        return 100 * (self.model_cycles / self.published_cycles - 1)

    @property
    def stack_is_close(self) -> bool | None:
        if self.model_stack is None or self.published_stack is None:
            return None
        return abs(self.model_stack - self.published_stack) <= CLOSE_BYTES


def by_family(points: Sequence[Point]) -> dict[str, list[Point]]:
    families = defaultdict(list)
    for point in points:
        families[point.family].append(point)
    return dict(sorted(families.items()))


def _summary(points: Sequence[Point]) -> str:
    """Means and shares give each family the same weight."""
    families = by_family(points)
    weights = [1 / len(families[point.family]) for point in points]
    errors = [point.error_percent for point in points]
    stacks = [point.stack_is_close for point in points if point.stack_is_close is not None]
    mean, bias = fmean(map(abs, errors), weights), fmean(errors, weights)
    close = fmean((abs(error) <= CLOSE_PERCENT for error in errors), weights)
    return (
        f"{len(points)} | {mean:.2f}% | {bias:+.2f}% | {max(errors, key=abs):+.1f}% "
        f"| {close:.0%} | {f'{sum(stacks)} of {len(stacks)}' if stacks else ''}"
    )


def as_markdown(groups: Mapping[str, Sequence[Point]]) -> str:
    lines = [
        f"| | Points | Mean | Bias | Worst | Within {CLOSE_PERCENT}% "
        f"| Stack within {CLOSE_BYTES} bytes |",
        "|---|--:|--:|--:|--:|--:|--:|",
    ]
    lines += [f"| {name} | {_summary(points)} |" for name, points in groups.items() if points]
    return "\n".join(lines)
