"""A profile in the terminal."""

import posixpath
from collections.abc import Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from pqfarm.model.profiles import LineCycles, Profile
from pqfarm.model.sources import SourceTree
from pqfarm_cli.output.terminal import plain, standard_output

_FUNCTIONS = 15
_LINES = 10
_NARROWEST_CALL = 0.02
_BAR_CELLS = 20
_LONGEST_SOURCE = 100


def print_profile(heading: str, profile: Profile, tree: SourceTree) -> None:
    out = standard_output()
    out.print(_heading(f"{heading}: {profile.cycles:,} cycles"), soft_wrap=True)
    out.print(Text(f"Model, not silicon; one run, on {profile.exchange}.", "dim"), soft_wrap=True)
    shares = (f"{one.label} {profile.share(count):.1%}" for one, count in profile.hashing.items())
    out.print(f"Hashing: {profile.hashing_share:.1%} ({', '.join(shares)})", soft_wrap=True)
    lines = _lines(profile.lines[:_LINES], profile, tree)
    for table in (_functions(profile), lines, _calls(profile), _stack(profile)):
        out.print()
        out.print(table)


def print_function(
    heading: str, function: str, lines: Sequence[LineCycles], profile: Profile, tree: SourceTree
) -> None:
    out = standard_output()
    rows = [one for one in profile.functions if one.function == function]
    own, calls = sum(one.self_cycles for one in rows), sum(one.calls for one in rows)
    out.print(_heading(f"{heading}: {function}"), soft_wrap=True)
    out.print(
        f"Own cycles: {own:,}, {profile.share(own):.1%} of all. "
        f"Calls: {calls:,}, of {own / calls:,.0f} cycles each.\n",
        soft_wrap=True,
    )
    in_order = sorted(lines, key=lambda one: (one.file, one.line))
    out.print(_lines(in_order, profile, tree) if lines else "Its source is not known.")


def _heading(text: str) -> Text:
    return Text(f"\n{plain(text).plain}", style="bold")


def _table(numbers: Sequence[str], words: Sequence[str]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name in numbers:
        table.add_column(name, justify="right", no_wrap=True, min_width=len(name))
    for name in words:
        table.add_column(name, overflow="fold")
    return table


def _counted(cycles: int, profile: Profile) -> tuple[str, str]:
    return f"{cycles:,}", f"{profile.share(cycles):.1%}"


def _functions(profile: Profile) -> Table:
    table = _table(("own cycles", "share", "with callees", "calls"), ("function", "file"))
    for one in profile.functions[:_FUNCTIONS]:
        counts = *_counted(one.self_cycles, profile), f"{one.total_cycles:,}", f"{one.calls:,}"
        table.add_row(*counts, plain(one.function), plain(one.file or ""))
    if rest := profile.functions[_FUNCTIONS:]:
        cycles = sum(one.self_cycles for one in rest)
        table.add_row(*_counted(cycles, profile), "", "", f"{len(rest)} more", style="dim")
    return table


def _lines(lines: Sequence[LineCycles], profile: Profile, tree: SourceTree) -> Table:
    table = _table(("cycles", "share"), ("line", "in", "source"))
    for one in lines:
        words = f"{one.file}:{one.line}", one.function, _source(tree, one)
        table.add_row(*_counted(one.cycles, profile), *map(plain, words))
    return table


def _source(tree: SourceTree, place: LineCycles) -> str:
    lines = tree.files.get(posixpath.normpath(place.file), b"").splitlines()
    text = b"".join(lines[place.line - 1 : place.line]).decode(errors="replace")
    return " ".join(text.split())[:_LONGEST_SOURCE]


def _calls(profile: Profile) -> Table:
    table = _table(("cycles", "share"), ("", "call tree"))
    for frame in profile.call_tree:
        if (share := profile.share(frame.cycles)) >= _NARROWEST_CALL:
            cells = max(1, round(share * _BAR_CELLS))
            bar = Text("#" * cells, "cyan" if frame.primitive else "yellow")
            name = plain("  " * frame.depth + frame.function)
            table.add_row(*_counted(frame.cycles, profile), bar, name)
    return table


def _stack(profile: Profile) -> Table:
    table = _table(("frame bytes", "so far"), ("deepest stack", "at"))
    depth = 0
    for frame in profile.deepest_stack:
        depth += frame.stack_bytes
        place = f"{frame.file}:{frame.line}" if frame.file else ""
        table.add_row(f"{frame.stack_bytes:,}", f"{depth:,}", plain(frame.function), plain(place))
    return table
