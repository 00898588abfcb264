"""A profile's call tree as SVG, with no script and no style, so that any page may hold it."""

import zlib
from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element, SubElement, tostring

from pqfarm.model.profiles import Frame, Profile

_NAMESPACE = "http://www.w3.org/2000/svg"
_ROW = 22
_INK = "#1a2224"
_OWN_CODE = ("#f6c177", "#f4b183", "#f8d49a", "#f2a97e", "#f9cb8b")
_HASHING = ("#9fd0e8", "#b3dbee", "#a8cdf0")
_NARROWEST_LABEL = 0.02


def flame_graph(profile: Profile, title: str) -> str:
    """Callers lie above those they call. It takes the width that it is given."""
    return tostring(_graph(profile, title), encoding="unicode")


def flame_graphs(profiles: Mapping[str, Profile]) -> str:
    """One file with several, each under its title."""
    sheet = Element("svg", xmlns=_NAMESPACE, width="100%")
    SubElement(sheet, "rect", width="100%", height="100%", fill="#ffffff")
    top = 0
    for title, profile in profiles.items():
        heading = _text(sheet, f"{title}: {profile.cycles:,} cycles", y=top + 2 * _ROW - 8)
        heading.set("font-weight", "bold")
        sheet.append(graph := _graph(profile, title))
        graph.set("y", str(top + 2 * _ROW))
        top += 2 * _ROW + _height(profile)
    sheet.set("height", str(top))
    return tostring(sheet, encoding="unicode")


def _graph(profile: Profile, title: str) -> Element:
    graph = Element("svg", xmlns=_NAMESPACE, width="100%", height=str(_height(profile)), role="img")
    graph.set("aria-label", _legible(f"Flame graph of {title}"))
    for frame, start in _placed(profile):
        share = profile.share(frame.cycles)
        # A nested svg cuts its label off at its own edge, whatever the width of the page.
        box = SubElement(
            graph,
            "svg",
            x=f"{profile.share(start):.3%}",
            y=str(frame.depth * _ROW),
            width=f"{share:.3%}",
            height=str(_ROW),
        )
        told = f"{frame.function}: {frame.cycles:,} cycles, {share:.1%}"
        SubElement(box, "title").text = _legible(told)
        SubElement(box, "rect", width="100%", height="100%", fill=_colour(frame), stroke="#ffffff")
        if share >= _NARROWEST_LABEL:
            _text(box, frame.function, y=_ROW - 7)
    return graph


def _placed(profile: Profile) -> Iterator[tuple[Frame, int]]:
    """Each frame with the cycle at which its box starts."""
    free_from = [0]
    for frame in profile.call_tree:
        start = free_from[frame.depth]
        free_from[frame.depth :] = [start + frame.cycles, start]
        yield frame, start


def _height(profile: Profile) -> int:
    return _ROW * (1 + max((frame.depth for frame in profile.call_tree), default=0))


def _colour(frame: Frame) -> str:
    shades = _HASHING if frame.primitive else _OWN_CODE
    return shades[zlib.crc32(frame.function.encode(errors="replace")) % len(shades)]


def _text(parent: Element, words: str, y: int) -> Element:
    font = {"font-family": "ui-monospace, Menlo, Consolas, monospace", "font-size": "12"}
    text = SubElement(parent, "text", font, x="5", y=str(y), fill=_INK)
    text.text = _legible(words)
    return text


def _legible(text: str) -> str:
    """XML has no way to write a control character."""
    return "".join(char if char.isprintable() else "?" for char in text)
