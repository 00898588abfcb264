"""Elements and axes, for the charts and the flame graph.

Nothing here writes a script or a style, which the farm's pages would refuse.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from math import ceil, floor, log10
from typing import Self
from xml.etree.ElementTree import Element, tostring

from pqfarm.reports.units import abbreviated

_UNWRITABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
"""Control characters, and others that XML has no way to write."""


def picture(**attributes: float | str) -> Element:
    return add(None, "svg", xmlns="http://www.w3.org/2000/svg", **attributes)


def add(parent: Element | None, tag: str, text: str = "", /, **attributes: float | str) -> Element:
    """`font_size` stands for font-size, and `class_` for class."""
    element = Element(tag)
    element.text = text
    for name, value in attributes.items():
        written = value if isinstance(value, str) else f"{round(value, 1):g}"
        element.set(name.rstrip("_").replace("_", "-"), written)
    if parent is not None:
        parent.append(element)
    return element


def as_text(element: Element) -> str:
    return _UNWRITABLE.sub("?", tostring(element, encoding="unicode"))


@dataclass(frozen=True)
class Axis:
    """Of whole numbers: cycles, bytes or nanoseconds."""

    low: float
    high: float
    start: float
    """Where `low` lies in the picture."""
    end: float
    logarithmic: bool = False
    label: Callable[[float], str] = abbreviated

    @classmethod
    def spanning(
        cls, values: Iterable[float], start: float, end: float, logarithmic: bool = False
    ) -> Self:
        """With a margin, so that no value lies on the frame and equal values get a range too."""
        listed = [max(value, 1) for value in values]
        low, high = min(listed), max(listed)
        if logarithmic:
            factor = max((high / low) ** 0.06, 1.1)
            return cls(low / factor, high * factor, start, end, logarithmic)
        margin = max((high - low) * 0.12, high * 0.005, 1)
        return cls(max(low - margin, 0), high + margin, start, end)

    @classmethod
    def from_zero(
        cls, high: float, start: float, end: float, label: Callable[[float], str]
    ) -> Self:
        """It ends on a tick."""
        step = _round_step(high)
        return cls(0, step * ceil(high / step), start, end, label=label)

    def at(self, value: float) -> float:
        if self.logarithmic:
            share = log10(max(value, 1) / self.low) / log10(self.high / self.low)
        else:
            share = (value - self.low) / (self.high - self.low)
        return round(self.start + share * (self.end - self.start), 1)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        return [(self.at(value), self.label(value)) for value in self._round_values()]

    def _round_values(self) -> list[float]:
        decades = log10(self.high / self.low) if self.logarithmic else 0
        if decades > 0.9:
            multiples = (1,) if decades > 3.5 else (1, 3) if decades > 2 else (1, 2, 5)
            return [one for one in _powers(self.low, multiples, 20) if self.low <= one <= self.high]
        step = _round_step(self.high - self.low)
        return [step * n for n in range(ceil(self.low / step), floor(self.high / step) + 1)]


def draw_levels(chart: Element, up: Axis, left: float, right: float, **look: float | str) -> None:
    for y, label in up.ticks:
        add(chart, "path", class_="grid", d=f"M{left} {y}H{right}", **look)
        add(chart, "text", label, x=left - 6, y=y + 4, text_anchor="end")


def _round_step(span: float) -> float:
    """The least that covers the span in five."""
    return max(next(one for one in _powers(span / 5, (1, 2, 5), 2) if 5 * one >= span), 1)


def _powers(around: float, multiples: tuple[int, ...], decades: int) -> Iterator[float]:
    first = floor(log10(around))
    for exponent in range(first, first + decades):
        yield from (multiple * 10.0**exponent for multiple in multiples)
