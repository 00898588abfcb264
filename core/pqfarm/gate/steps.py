"""Steps: the commits of a branch at which a figure moved past its threshold."""

from collections.abc import Iterable, Iterator
from enum import StrEnum

from pqfarm.gate.changes import Change, Figure, percent_of
from pqfarm.model.base import Model


class Direction(StrEnum):
    REGRESSION = "regression"
    IMPROVEMENT = "improvement"


class Movement(Figure):
    direction: Direction
    before: int
    after: int
    percent: float
    percent_over_base: float
    """Differs from `percent` where an earlier commit since the same base took a step too."""
    interval: tuple[float, float] | None = None
    """On a host, the 95% confidence interval of `percent_over_base`."""


class Acceptance(Model):
    by: str
    reason: str


class Step(Movement):
    """A movement, as a farm has it on record."""

    id: int
    project: str
    branch: str
    commit: str
    subject: str
    base_commit: str
    job_id: int | None
    """None once its submission is deleted."""
    source_hash: str
    accepted: Acceptance | None


class Steps(Model):
    steps: tuple[Step, ...]


def movements(changes: Iterable[Change], earlier: Iterable[Movement]) -> Iterator[Movement]:
    """`earlier` are the branch's steps since the same base, oldest first.

    Every push to a branch is compared with one fork point, and so shows the same change again.
    Only what it adds to the last step is a new one.
    """
    last_steps = {step.key: step for step in earlier}
    for change in changes:
        if last := last_steps.get(change.key):
            if _has_left(change, last):
                before, after = _further(change, last)
                yield _movement(change, before, after, percent_of(before, after))
        elif change.regression or change.improvement:
            yield _movement(change, change.base, change.head, change.percent)


def over_one_base(steps: Iterable[Step], base_commit: str) -> Iterator[Step]:
    """Restates, over `base_commit`, those that were taken from a later base. Oldest first."""
    levels: dict[tuple[str | None, ...], float] = {}
    for step in steps:
        if step.base_commit == base_commit:
            levels[step.key] = step.percent_over_base
            yield step
        else:
            ratio = (1 + levels.get(step.key, 0) / 100) * (1 + step.percent / 100)
            level = levels[step.key] = percent_of(1, ratio)
            yield step.model_copy(update={"percent_over_base": level, "interval": None})


def is_accepted(change: Change, source_hash: str, steps: Iterable[Step]) -> bool:
    """An acceptance covers its own step, and the threshold applies again from there.

    It always covers the sources that it was given for, whatever a busy host makes of them later.
    """
    return any(
        step.source_hash == source_hash
        or change.percent <= step.percent_over_base
        or not _has_left(change, step)
        for step in steps
        if step.accepted and step.key == change.key
    )


def _movement(change: Change, before: int, after: int, percent: float) -> Movement:
    return Movement(
        **change.model_dump(include=set(Figure.model_fields)),
        direction=Direction.REGRESSION if after > before else Direction.IMPROVEMENT,
        before=before,
        after=after,
        percent=percent,
        percent_over_base=change.percent,
        interval=change.interval,
    )


def _further(change: Change, last: Movement) -> tuple[int, int]:
    """A host's ticks drift with its load, so its steps keep to the scale of the first."""
    if change.interval or last.interval:
        ratio = (100 + change.percent) / (100 + last.percent_over_base)
        return last.after, round(last.after * ratio)
    return _at_level(change, last), change.head


def _at_level(change: Change, step: Movement) -> int:
    return round(change.base * (1 + step.percent_over_base / 100))


def _has_left(change: Change, step: Movement) -> bool:
    low, high = change.interval or (change.percent, change.percent)
    its_low, its_high = step.interval or (step.percent_over_base, step.percent_over_base)
    if change.threshold is None or (low <= its_high and its_low <= high):
        return False
    return change.threshold.is_passed(_at_level(change, step), change.head)
