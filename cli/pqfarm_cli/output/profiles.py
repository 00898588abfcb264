"""A profile in the terminal."""

import posixpath
from collections.abc import Sequence

from rich.table import Table
from rich.text import Text

from pqfarm.model.profiles import LineCycles, Profile
from pqfarm.model.sources import SourceTree
from pqfarm_cli.output.terminal import numbers, plain, ruled_table, show, standard_output, words

_FUNCTIONS = 15
_LINES = 10
_NARROWEST_CALL = 0.02
_BAR_CELLS = 20
_LONGEST_SOURCE = 100


def print_profile(heading: str, profile: Profile, tree: SourceTree) -> None:
    show(f"\n{heading}: {profile.cycles:,} cycles", "bold")
    show(f"Model, not silicon; one run, on {profile.exchange}.", "dim")
    shares = (f"{one.label} {profile.share(count):.1%}" for one, count in profile.hashing.items())
    show(f"Hashing: {profile.hashing_share:.1%} ({', '.join(shares)})")
    lines = _lines(profile.lines[:_LINES], profile, tree)
    for table in (_functions(profile), lines, _calls(profile), _stack(profile)):
        standard_output().print("", table)


def print_function(
    heading: str, function: str, lines: Sequence[LineCycles], profile: Profile, tree: SourceTree
) -> None:
    rows = [one for one in profile.functions if one.function == function]
    own, calls = sum(one.self_cycles for one in rows), sum(one.calls for one in rows)
    inlined = [one for one in lines if one.function != function]
    show(f"\n{heading}: {function}", "bold")
    if calls:
        show(
            f"Own cycles: {own:,}, {profile.share(own):.1%} of all. "
            f"Calls: {calls:,}, of {own / calls:,.0f} cycles each."
        )
    if holders := ", ".join(dict.fromkeys(one.function for one in inlined)):
        cycles = sum(one.cycles for one in inlined)
        show(f"Inlined into {holders}: {cycles:,} cycles, {profile.share(cycles):.1%} of all.")
    show("")
    in_order = sorted(lines, key=lambda one: (one.file, one.line))
    standard_output().print(
        _lines(in_order, profile, tree) if lines else "Its source is not known."
    )


def _table(counts: Sequence[str], texts: Sequence[str]) -> Table:
    return ruled_table(*numbers(*counts), *words(*texts), compact=True)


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
        cells = f"{one.file}:{one.line}", one.function, _source(tree, one)
        table.add_row(*_counted(one.cycles, profile), *map(plain, cells))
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
