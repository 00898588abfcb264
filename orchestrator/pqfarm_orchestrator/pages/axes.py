"""Places values along a chart's axes. The templates draw."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from math import ceil, floor, log10


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    start: float
    """Where `low` lies in the picture."""
    end: float
    logarithmic: bool

    @classmethod
    def spanning(
        cls, values: Iterable[float], start: float, end: float, logarithmic: bool = False
    ) -> "Axis":
        """With a margin, so that no value lies on the frame and equal values get a range too."""
        listed = [max(value, 1) for value in values]
        low, high = min(listed), max(listed)
        if logarithmic:
            factor = max((high / low) ** 0.06, 1.1)
            return cls(low / factor, high * factor, start, end, logarithmic)
        margin = max((high - low) * 0.12, high * 0.005, 1)
        return cls(max(low - margin, 0), high + margin, start, end, logarithmic)

    def at(self, value: float) -> float:
        if self.logarithmic:
            share = log10(max(value, 1) / self.low) / log10(self.high / self.low)
        else:
            share = (value - self.low) / (self.high - self.low)
        return round(self.start + share * (self.end - self.start), 1)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        return [(self.at(value), abbreviated(value)) for value in self._round_values()]

    def _round_values(self) -> list[float]:
        decades = log10(self.high / self.low) if self.logarithmic else 0
        if decades > 0.9:
            multiples = (1,) if decades > 3.5 else (1, 3) if decades > 2 else (1, 2, 5)
            return [one for one in _powers(self.low, multiples, 20) if self.low <= one <= self.high]
        wanted = (self.high - self.low) / 5
        step = max(next(one for one in _powers(wanted, (1, 2, 5), 2) if one >= wanted), 1)
        return [step * n for n in range(ceil(self.low / step), floor(self.high / step) + 1)]


def _powers(around: float, multiples: tuple[int, ...], decades: int) -> Iterator[float]:
    first = floor(log10(around))
    for exponent in range(first, first + decades):
        yield from (multiple * 10.0**exponent for multiple in multiples)


def abbreviated(value: float, digits: Callable[[float], str] = "{:g}".format) -> str:
    for suffix, size in (("G", 1e9), ("M", 1e6), ("k", 1e3)):
        if value >= size:
            return digits(value / size) + suffix
    return f"{value:g}"
