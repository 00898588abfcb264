"""Writes pqm4's `benchmarks.csv` and `benchmarks.md`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from pqfarm.model.operations import Operation
from pqfarm.model.results import Source
from pqfarm.model.schemes import Kind
from pqfarm.reports.markdown import as_markdown_text
from pqfarm.reports.notes import grouped_notes, notes
from pqfarm.reports.spreadsheets import to_csv
from pqfarm.reports.table import Figures, Row, Table

_Spread = tuple[int | None, int | None, int | None]
_Cell = _Spread | int | float | None

_KINDS = {Kind.KEM: "Key Encapsulation Schemes", Kind.SIGNATURE: "Signature Schemes"}
_OPERATIONS = {
    Operation.KEYPAIR: "Key Generation",
    Operation.ENCAPS: "Encapsulation",
    Operation.DECAPS: "Decapsulation",
    Operation.SIGN: "Sign",
    Operation.VERIFY: "Verify",
}
_OF_OPERATIONS: dict[str, tuple[str, Callable[[Figures], _Cell]]] = {
    "Speed": ("cycles", lambda one: None if one.mean is None else (one.mean, one.min, one.max)),
    "Memory": ("bytes", lambda one: one.stack_bytes),
    "Hashing": ("%", lambda one: one.hashing_percent),
}
_SIZE_HEADINGS = (".text [bytes]", ".data [bytes]", ".bss [bytes]", "Total [bytes]")
_CSV_COLUMNS = 11


@dataclass(frozen=True)
class _Part:
    topic: str
    kind: Kind
    headings: Sequence[str]
    lines: list[tuple[str, str, list[_Cell]]]


def pqm4_csv(table: Table) -> str:
    lines: list[list[object]] = []
    for part in _parts(table):
        if part.kind is Kind.KEM:
            lines.append([f"{part.topic} Evaluation"])
        parts = (" (mean)", " (min)", " (max)") if part.topic == "Speed" else ("",)
        headings = [heading + suffix for heading in part.headings for suffix in parts]
        lines += [[_KINDS[part.kind]], ["Scheme", "Implementation", *headings]]
        for scheme, implementation, cells in part.lines:
            spread = [cell if isinstance(cell, tuple) else (cell,) * len(parts) for cell in cells]
            lines.append([scheme, implementation, *(value for cell in spread for value in cell)])
    # The format has no place for provenance, and a model's figures must not pass for a board's.
    if table.origin.source is not Source.PUBLISHED:
        lines[0].append(str(table.origin))
        # One cell to a line, as in a title, so that no reader takes a note for a row.
        noted: list[list[object]] = [
            [f"{row.name}: {note}"] for row in table.rows for note in notes(row, table.origin)
        ]
        lines += [["Notes"], *noted] if noted else []
    return to_csv(line + [None] * (_CSV_COLUMNS - len(line)) for line in lines)


def pqm4_markdown(table: Table) -> str:
    lines = []
    for part in _parts(table):
        if part.kind is Kind.KEM:
            lines.append(f"# {part.topic} Evaluation")
        headings = ["Scheme", "Implementation", *part.headings]
        if part.topic == "Speed":
            headings = [heading.lower() for heading in headings]
        rule = ["-" * len(heading) for heading in headings]
        body = [
            [
                as_markdown_text(scheme),
                as_markdown_text(implementation),
                *map(_markdown_cell, cells),
            ]
            for scheme, implementation, cells in part.lines
        ]
        lines.append(f"## {_KINDS[part.kind]}")
        lines += [f"| {' | '.join(cells)} |" for cells in (headings, rule, *body)]
    if table.origin.source is not Source.PUBLISHED:
        paragraphs = str(table.origin), *grouped_notes(table.rows, table.origin)
        lines[1:1] = [*(f"\n{as_markdown_text(one)}" for one in paragraphs), ""]
    return "\n".join(lines) + "\n"


def _parts(table: Table) -> Iterator[_Part]:
    for topic in (*_OF_OPERATIONS, "Size"):
        for kind in Kind:
            lines = [
                (_scheme_cell(row, topic), row.variant, cells)
                for row in table.rows
                if row.kind is kind and set(cells := _cells(row, topic)) - {None}
            ]
            yield _Part(topic, kind, _headings(topic, kind), lines)


def _headings(topic: str, kind: Kind) -> Sequence[str]:
    if topic == "Size":
        return _SIZE_HEADINGS
    return [f"{_OPERATIONS[name]} [{_OF_OPERATIONS[topic][0]}]" for name in kind.operations]


def _cells(row: Row, topic: str) -> list[_Cell]:
    if topic != "Size":
        return [_OF_OPERATIONS[topic][1](row.figures(name)) for name in row.kind.operations]
    sections = [row.size.text, row.size.data, row.size.bss] if row.size else []
    return [*sections, sum(sections)] if sections else []


def _scheme_cell(row: Row, topic: str) -> str:
    count = row.figures(Operation.KEYPAIR).count
    return f"{row.scheme} ({count} executions)" if topic == "Speed" and count else row.scheme


def _markdown_cell(cell: _Cell) -> str:
    if isinstance(cell, tuple):
        labelled = zip(("AVG", "MIN", "MAX"), cell, strict=True)
        return " <br /> ".join(f"{name}: {n:,}" for name, n in labelled if n is not None)
    if cell is None:
        return ""
    return f"{cell}%" if isinstance(cell, float) else f"{cell:,}"
