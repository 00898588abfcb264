"""A profile's call tree as SVG, with no script and no style, so that any page may hold it."""

import zlib
from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element

from pqfarm.model.profiles import Frame, Profile
from pqfarm.reports.svg import add, as_text, picture

_ROW = 22
_FONT = {"font_family": "ui-monospace, Menlo, Consolas, monospace", "font_size": "12"}
_OWN_CODE = ("#f6c177", "#f4b183", "#f8d49a", "#f2a97e", "#f9cb8b")
_HASHING = ("#9fd0e8", "#b3dbee", "#a8cdf0")
_NARROWEST_LABEL = 0.02


def flame_graph(profile: Profile, title: str) -> str:
    """Callers lie above those they call. It takes the width that it is given."""
    return as_text(_graph(profile, title))


def flame_graphs(profiles: Mapping[str, Profile]) -> str:
    """One file with several, each under its title."""
    sheet = picture(width="100%")
    add(sheet, "rect", width="100%", height="100%", fill="#ffffff")
    top = 0
    for title, profile in profiles.items():
        heading = _text(sheet, f"{title}: {profile.cycles:,} cycles", y=top + 2 * _ROW - 8)
        heading.set("font-weight", "bold")
        sheet.append(graph := _graph(profile, title))
        graph.set("y", str(top + 2 * _ROW))
        top += 2 * _ROW + _height(profile)
    sheet.set("height", str(top))
    return as_text(sheet)


def _graph(profile: Profile, title: str) -> Element:
    label = f"Flame graph of {title}"
    graph = picture(width="100%", height=_height(profile), role="img", aria_label=label)
    for frame, start in _placed(profile):
        share = profile.share(frame.cycles)
        # A nested svg cuts its label off at its own edge, whatever the width of the page.
        left = f"{profile.share(start):.3%}"
        box = add(graph, "svg", x=left, y=frame.depth * _ROW, width=f"{share:.3%}", height=_ROW)
        add(box, "title", f"{frame.function}: {frame.cycles:,} cycles, {share:.1%}")
        add(box, "rect", width="100%", height="100%", fill=_colour(frame), stroke="#ffffff")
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
    return add(parent, "text", words, x=5, y=y, fill="#1a2224", **_FONT)
