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


@dataclass(frozen=True)
class Errors:
    """In percent. Means and shares give each family the same weight."""

    points: int
    mean: float
    bias: float
    worst: float
    share_close: float
    stacks_close: int
    stacks: int


def by_family(points: Sequence[Point]) -> dict[str, list[Point]]:
    families = defaultdict(list)
    for point in points:
        families[point.family].append(point)
    return dict(sorted(families.items()))


def errors_of(points: Sequence[Point]) -> Errors:
    families = by_family(points)
    weights = [1 / len(families[point.family]) for point in points]
    errors = [point.error_percent for point in points]
    stacks = [point.stack_is_close for point in points if point.stack_is_close is not None]
    return Errors(
        points=len(points),
        mean=fmean(map(abs, errors), weights),
        bias=fmean(errors, weights),
        worst=max(errors, key=abs),
        share_close=100 * fmean((abs(error) <= CLOSE_PERCENT for error in errors), weights),
        stacks_close=sum(stacks),
        stacks=len(stacks),
    )


def as_markdown(groups: Mapping[str, Sequence[Point]]) -> str:
    lines = [
        f"| | Points | Mean | Bias | Worst | Within {CLOSE_PERCENT}% "
        f"| Stack within {CLOSE_BYTES} bytes |",
        "|---|--:|--:|--:|--:|--:|--:|",
    ]
    for name, points in groups.items():
        if points:
            one = errors_of(points)
            stacks = f"{one.stacks_close} of {one.stacks}" if one.stacks else ""
            lines.append(
                f"| {name} | {one.points} | {one.mean:.2f}% | {one.bias:+.2f}% | {one.worst:+.1f}% "
                f"| {one.share_close:.0f}% | {stacks} |"
            )
    return "\n".join(lines)
