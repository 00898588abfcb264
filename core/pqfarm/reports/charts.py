"""Charts of a comparison, as SVG that stands alone or within a page."""

from collections.abc import Sequence
from math import ceil, floor, log10
from textwrap import wrap
from xml.etree.ElementTree import Element, SubElement, tostring

from pqfarm.model.operations import Operation
from pqfarm.model.results import MessageTiming
from pqfarm.reports.comparison import Column, SideBySide, duration, times
from pqfarm.reports.comparison_text import ratio_notes

_WIDTH = 960
_ROW = 22
_PLOT_HEIGHT = 220
_NOTE_LETTERS = 150
_COLOURS = (
    *("#3b7dd8", "#e0802b", "#2f9e6e", "#cf4a5c", "#8f6bd1", "#a3842b"),
    *("#22a3b8", "#d162b0", "#7c8b94", "#74a82e", "#9a5b3c", "#5560c9"),
)


def comparisons_chart(comparisons: Sequence[SideBySide]) -> str:
    """A file of its own: the time of each operation, and over message lengths."""
    picture, top = _picture("Time of each operation"), 8.0
    picture.set("color", "#1d2527")
    SubElement(picture, "rect", width="100%", height="100%", fill="#ffffff")
    for compared in comparisons:
        top = _draw_messages(picture, compared.columns, _draw_bars(picture, compared, top))
        top = _draw_notes(picture, compared, top)
    return _finished(picture, top)


def message_chart(columns: Sequence[Column]) -> str | None:
    """In the colour of the text round it. None unless message lengths were timed."""
    picture = _picture("Time of signing and verifying by message length")
    bottom = _draw_messages(picture, columns, 0)
    return _finished(picture, bottom) if bottom else None


def _draw_bars(picture: Element, compared: SideBySide, top: float) -> float:
    for line in compared.lines:
        longest = max(cell.seconds or 0 for cell in line.cells)
        if not (line.metric.operation and longest):
            continue
        _text(picture, 12, top + 16, line.metric.operation).set("font-weight", "bold")
        for column, cell, colour in zip(compared.columns, line.cells, _COLOURS, strict=False):
            if cell.seconds:
                top += _ROW
                length = max(1, 500 * cell.seconds / longest)
                _text(picture, 300, top + 14, column.name[:44], "end")
                _shape(picture, "rect", x=308, y=top + 2, width=length, height=16, fill=colour)
                ratio = f", {times(cell.ratio)}" if cell.ratio else ""
                _text(picture, 314 + length, top + 14, duration(cell.seconds) + ratio)
        top += 1.4 * _ROW
    return top


def _draw_notes(picture: Element, compared: SideBySide, top: float) -> float:
    notes = []
    for one in compared.columns:
        constructors = f"constructors: {one.constructor_cycles:,} {one.origin.unit}"
        parts = [*one.flags, *([constructors] if one.constructor_cycles else [])]
        notes.append(f"{one.name}: {'; '.join([*parts, f'symmetric code: {one.symmetric}'])}.")
    for note in (*notes, *ratio_notes(compared)):
        for line in wrap(note, _NOTE_LETTERS, break_on_hyphens=False):
            _text(picture, 12, top + 12, line).set("font-size", "11")
            top += 16
    return top + 12


def _draw_messages(picture: Element, columns: Sequence[Column], top: float) -> float:
    drawn = [(one, colour) for one, colour in zip(columns, _COLOURS, strict=False) if one.messages]
    if not drawn:
        return top
    for left, operation in ((80, Operation.SIGN), (560, Operation.VERIFY)):
        series = [
            (colour, [_point(column, one, operation) for one in column.messages])
            for column, colour in drawn
        ]
        _text(picture, left, top + 18, operation).set("font-weight", "bold")
        _draw_lines(picture, series, left, top + 32)
    top += _PLOT_HEIGHT + 76
    for column, colour in drawn:
        _shape(picture, "rect", x=80, y=top + 4, width=12, height=12, fill=colour)
        _text(picture, 98, top + 14, column.name)
        top += _ROW
    return top + 8


def _point(column: Column, timing: MessageTiming, operation: Operation) -> tuple[int, float]:
    summary = timing.sign if operation is Operation.SIGN else timing.verify
    return timing.message_bytes, column.origin.seconds(summary.median) or 0


def _draw_lines(
    picture: Element, series: Sequence[tuple[str, list[tuple[int, float]]]], left: int, top: float
) -> None:
    width, bottom = 370, top + _PLOT_HEIGHT
    lengths = _ticks(max(5, *(length for _, points in series for length, _ in points)))
    levels = _ticks(max(1e-6, *(seconds for _, points in series for _, seconds in points)))

    def place(length: float, seconds: float) -> tuple[float, float]:
        return left + width * length / lengths[-1], bottom - _PLOT_HEIGHT * seconds / levels[-1]

    for seconds in levels:
        y = place(0, seconds)[1]
        _shape(picture, "rect", x=left, y=y, width=width, height=1, opacity=0.2)
        _text(picture, left - 6, y + 4, duration(seconds) if seconds else "0", "end")
    for length in lengths:
        _text(picture, place(length, 0)[0], bottom + 18, f"{length:,.0f}", "middle")
    _text(picture, left + width / 2, bottom + 36, "message length, bytes", "middle")
    for colour, points in series:
        places = [place(*point) for point in points]
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in places)
        line = _shape(picture, "polyline", points=path, fill="none", stroke=colour)
        line.set("stroke-width", "2")
        for x, y in places:
            _shape(picture, "circle", cx=x, cy=y, r=3, fill=colour)


def _ticks(highest: float) -> list[float]:
    """Round values from 0, of which the last is at least `highest`."""
    decade = 10.0 ** floor(log10(highest / 5))
    step = next(one * decade for one in (1, 2, 5, 10, 20) if 5 * one * decade >= highest)
    return [step * count for count in range(ceil(highest / step) + 1)]


def _picture(title: str) -> Element:
    attributes = {"font-family": "sans-serif", "font-size": "13", "aria-label": title}
    return Element(
        "svg", attributes, xmlns="http://www.w3.org/2000/svg", role="img", fill="currentColor"
    )


def _finished(picture: Element, height: float) -> str:
    picture.set("viewBox", f"0 0 {_WIDTH} {ceil(height)}")
    return tostring(picture, encoding="unicode") + "\n"


def _shape(picture: Element, tag: str, **attributes: float | str) -> Element:
    texts = {
        name: value if isinstance(value, str) else f"{round(value, 1):g}"
        for name, value in attributes.items()
    }
    return SubElement(picture, tag, texts)


def _text(picture: Element, x: float, y: float, text: str, anchor: str = "start") -> Element:
    element = _shape(picture, "text", x=x, y=y)
    element.set("text-anchor", anchor)
    element.text = text
    return element
