"""An annotated disassembly in the terminal, alone or beside another."""

from collections.abc import Mapping

from rich.table import Table
from rich.text import Text

from pqfarm.reports.annotation import AnnotatedInstruction, Annotation, stall_changes
from pqfarm.reports.listings import Heading, ReadFile, aligned, listing, reasons
from pqfarm_cli.output.terminal import numbers, plain, ruled_table, show, standard_output, words

_FUNCTIONS = 25
_FIRST_CYCLE = "the first cycle of each instruction"


def print_annotation(heading: str, annotation: Annotation, read: ReadFile) -> None:
    _print_heading(heading, annotation)
    table = ruled_table(*numbers("cycles", "share"), *words("rule", "cause"), compact=True)
    causes = ((count, rule, rule.reason) for rule, count in annotation.stalls.items())
    for count, *cause in ((annotation.runs, "", _FIRST_CYCLE), *causes):
        table.add_row(f"{count:,}", f"{count / (annotation.cycles or 1):.1%}", *cause)
    standard_output().print("", table)
    if annotation.instructions:
        standard_output().print("", _listing(annotation, read))


def print_side_by_side(heading: str, base: Annotation, head: Annotation) -> None:
    _print_heading(heading, head)
    counts = numbers("base", "head", "change")
    table = ruled_table(*counts, *words("rule", "cause"), compact=True)
    causes = ((both, rule, rule.reason) for rule, both in stall_changes(base, head).items())
    first, total = (base.runs, head.runs), (base.cycles, head.cycles)
    for (old, new), *cause in ((total, "", "all cycles"), (first, "", _FIRST_CYCLE), *causes):
        table.add_row(f"{old:,}", f"{new:,}", f"{new - old:+,}" if new != old else "", *cause)
    standard_output().print("", table)
    if base.instructions or head.instructions:
        standard_output().print("", _pairs(base, head))


def print_functions(cycles: Mapping[str, int]) -> None:
    table = ruled_table(*numbers("cycles"), *words("function, inlined or not"), compact=True)
    for name, count in list(cycles.items())[:_FUNCTIONS]:
        table.add_row(f"{count:,}", plain(name))
    standard_output().print("", table)
    show("Name one with --function to list its instructions.", "dim")


def _print_heading(heading: str, annotation: Annotation) -> None:
    name = f"{annotation.function}, " if annotation.function else ""
    show(f"\n{heading}: {name}{annotation.cycles:,} cycles", "bold")
    if holders := annotation.inlined_into:
        show(f"Inlined into {', '.join(holders)}.")


def _listing(annotation: Annotation, read: ReadFile) -> Table:
    counts = numbers("address", "runs", "cycles")
    table = ruled_table(*counts, *words("instruction", "beyond one cycle a run"), compact=True)
    for row in listing(annotation, read):
        if isinstance(row, Heading):
            total = "" if row.cycles is None else f"  ({row.cycles:,} cycles)"
            table.add_row("", "", "", plain(f"{'  ' * row.depth}{row.text}{total}"), style="cyan")
        else:
            one = row.instruction
            cells = f"{one.address:08x}", f"{one.runs:,}", f"{one.cycles:,}"
            text, why = plain("  " * row.depth + one.shown), Text("\n".join(reasons(one)), "yellow")
            table.add_row(*cells, text, why, style=None if one.runs else "dim")
    return table


def _pairs(base: Annotation, head: Annotation) -> Table:
    sides = [[*numbers("cycles"), *words(name, "line")] for name in ("base", "head")]
    table = ruled_table(*sides[0], *words(""), *sides[1], compact=True)
    for pair in aligned(base, head):
        mark = "" if not pair.differs else "|" if all(pair) else "<" if pair.base else ">"
        style = "yellow" if mark else None
        table.add_row(*_side(pair.base), mark, *_side(pair.head), style=style)
    return table


def _side(one: AnnotatedInstruction | None) -> list[Text]:
    if one is None:
        return [Text()] * 3
    stalls = ", ".join(f"{count:+,} {rule}" for rule, count in one.stalls.items())
    text = f"{one.shown}  ({stalls})" if stalls else one.shown
    return [*map(plain, (f"{one.cycles:,}", text, f"{one.file}:{one.line}" if one.file else ""))]
