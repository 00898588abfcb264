"""Summaries of samples."""

from collections.abc import Sequence
from itertools import accumulate
from math import comb
from statistics import fmean, median, quantiles
from typing import Annotated

from pydantic import Field

from pqfarm.model.base import Model

_Positive = Annotated[float, Field(gt=0, lt=1e9)]


class Summary(Model):
    median: int
    mean: int
    min: int
    max: int
    q1: int
    q3: int
    count: int


def summarise(samples: Sequence[int]) -> Summary:
    """Quartiles are interpolated between samples; all figures are rounded to whole numbers."""
    spread = quantiles(samples, method="inclusive") if len(samples) > 1 else [samples[0]] * 3
    q1, middle, q3 = map(round, spread)
    return Summary(
        median=middle,
        mean=round(fmean(samples)),
        min=min(samples),
        max=max(samples),
        q1=q1,
        q3=q3,
        count=len(samples),
    )


class Ratio(Model):
    """A median, with its 95% confidence interval."""

    median: _Positive
    low: _Positive
    high: _Positive


FEWEST_FOR_AN_INTERVAL = 6
"""Five values all fall on one side of the true median once in 16 times, which is over 5%."""


def median_ratio(ratios: Sequence[float]) -> Ratio:
    """The sign test's interval: it assumes that the values are independent, and no more."""
    if len(ratios) < FEWEST_FOR_AN_INTERVAL:
        raise ValueError(f"{len(ratios)} values give no 95% interval")
    ordered, count = sorted(ratios), len(ratios)
    tails = accumulate(comb(count, below) / 2**count for below in range(count))
    rank = sum(2 * tail <= 0.05 for tail in tails)
    return Ratio(median=median(ordered), low=ordered[rank - 1], high=ordered[-rank])
