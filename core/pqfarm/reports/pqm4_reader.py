"""Reads pqm4's `benchmarks.csv` and `benchmarks.md`, also after a spreadsheet has saved them."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pqfarm.model.base import invalid_as_bad_input
from pqfarm.model.errors import BadInput
from pqfarm.model.operations import Operation
from pqfarm.model.results import CodeSize
from pqfarm.model.schemes import Kind
from pqfarm.model.text import decode
from pqfarm.reports import spreadsheets
from pqfarm.reports.pqm4_writer import KIND_TITLES, OPERATION_TITLES
from pqfarm.reports.table import MAX_ROWS, Figures, Row

MAX_BYTES = 4 * 2**20

_OPERATIONS = {title.lower(): operation for operation, title in OPERATION_TITLES.items()}
_KINDS = {title.lower(): kind for kind, title in KIND_TITLES.items()}
_HEADING = re.compile(
    r"\.?(?P<what>[a-z ]+?) ?\[(?P<unit>cycles|bytes|%)\](?: ?\((?P<part>\w+)\))?"
)
_SCHEME = re.compile(r"(?P<scheme>.+?)(?: \((?P<count>\d{1,9}) executions?\))?", re.I)
_STATISTICS = {"avg": "mean", "mean": "mean", "min": "min", "max": "max"}
_SECTIONS = ("text", "data", "bss")


@dataclass(eq=False)
class _Draft:
    scheme: str
    implementation: str
    kind: Kind
    figures: dict[Operation, dict[str, Any]] = field(default_factory=lambda: defaultdict(dict))
    size: dict[str, Any] = field(default_factory=dict)

    def row(self, file: str) -> Row:
        figures = {name: self.figures[name] for name in Operation if name in self.figures}
        with invalid_as_bad_input(f"{file}, {self.scheme[:80]}/{self.implementation[:80]}"):
            return Row(
                scheme=self.scheme,
                implementation=self.implementation,
                kind=self.kind,
                operations={name: Figures(**keys) for name, keys in figures.items()},
                size=CodeSize(**self.size) if self.size else None,
            )


def read_pqm4_table(content: bytes, name: str) -> list[Row]:
    if len(content) > MAX_BYTES:
        raise BadInput(f"{name} is past the limit of {MAX_BYTES >> 20} MiB for a table.")
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise BadInput(f"{name} is a workbook or an archive. Save the sheet as CSV.")
    reader = _Reader()
    number = 0
    try:
        for number, cells in _lines(decode(content)):  # noqa: B007
            reader.take([" ".join(cell.split()) for cell in cells])
    except (ValueError, csv.Error) as error:
        raise BadInput(f"{name}, line {number}: {error}.") from None
    if not reader.drafts:
        raise BadInput(f"{name} holds no table of pqm4's, headed 'Scheme' and 'Implementation'.")
    return [draft.row(name) for draft in reader.drafts]


def _lines(text: str) -> Iterator[tuple[int, list[str]]]:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    between = re.search(r"scheme[\"\s]*?([,;\t|])[\"\s]*implementation", text, re.I)
    delimiter = between[1] if between else ","
    if re.search(r"^\s*\|\s*scheme\s*\|", text, re.I | re.M):
        for number, line in enumerate(text.split("\n"), start=1):
            if not re.fullmatch(r"[\s|:-]*", line):
                cells = re.split(r"(?<!\\)\|", line.strip().lstrip("#"))
                yield number, [re.sub(r"\\(\W|_)", r"\1", cell) for cell in cells]
    else:
        rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        for cells in rows:
            yield rows.line_num, cells


class _Reader:
    """The file has a table for each kind of figure, and a row's figures are spread over them."""

    def __init__(self) -> None:
        self.drafts: list[_Draft] = []
        self._by_name: dict[tuple[str, str], _Draft] = {}
        self._kind = Kind.KEM
        self._headings: list[str] = []
        self._previous: _Draft | None = None

    def take(self, cells: list[str]) -> None:
        lowered = [unicodedata.normalize("NFKC", cell).lower() for cell in cells]
        if "scheme" in lowered and "implementation" in lowered:
            if not any(map(_HEADING.fullmatch, lowered)):
                raise ValueError("no column is headed as pqm4's are, such as 'Sign [cycles]'")
            self._headings = lowered
        elif title := next((cell for cell in lowered if cell in _KINDS), None):
            self._kind, self._headings = _KINDS[title], []
        elif any(cell.endswith(" evaluation") for cell in lowered):
            self._headings, self._previous = [], None
        elif self._headings and sum(map(bool, cells)) > 1:
            if any(cells[len(self._headings) :]):
                raise ValueError("it has more cells than its table has columns")
            self._take_row(dict(zip(self._headings, cells, strict=False)))

    def _take_row(self, cells: dict[str, str]) -> None:
        named = _SCHEME.fullmatch(spreadsheets.original_text(cells.get("scheme", "")))
        implementation = spreadsheets.original_text(cells.get("implementation", ""))
        if not (named and implementation):
            raise ValueError("the scheme or the implementation is missing")
        draft = self._draft(named["scheme"], implementation)
        for heading, cell in cells.items():
            if cell and (column := _HEADING.fullmatch(heading)):
                try:
                    _take_cell(draft, column, cell, named["count"])
                except ValueError as error:
                    raise ValueError(f"{cell[:60]!r} under '{heading}' {error}") from None

    def _draft(self, scheme: str, implementation: str) -> _Draft:
        if (scheme, implementation) not in self._by_name:
            if len(self.drafts) == MAX_ROWS:
                raise ValueError(f"a table may have {MAX_ROWS:,} implementations")
            draft = self._by_name[scheme, implementation] = _Draft(
                scheme, implementation, self._kind
            )
            # Right after its neighbour, so that every table keeps its order.
            place = self.drafts.index(self._previous) + 1 if self._previous else 0
            self.drafts.insert(place, draft)
        self._previous = self._by_name[scheme, implementation]
        return self._previous


def _take_cell(draft: _Draft, column: re.Match[str], cell: str, executions: str | None) -> None:
    if column["what"] in _SECTIONS:
        _set(draft.size, column["what"], spreadsheets.whole_number(cell))
    if not (operation := _OPERATIONS.get(column["what"])):
        return
    if operation is not Operation.KEYPAIR:
        draft.kind = Kind.KEM if operation in Kind.KEM.operations else Kind.SIGNATURE
    figures = draft.figures[operation]
    if column["unit"] == "%":
        _set(figures, "hashing_percent", spreadsheets.percentage(cell))
    elif column["unit"] == "bytes":
        _set(figures, "stack_bytes", spreadsheets.whole_number(cell))
    else:
        labelled = re.findall(r"(avg|min|max): ?([^<]+)", cell.lower())
        for part, number in labelled or [(column["part"] or "mean", cell)]:
            if part in _STATISTICS:
                _set(figures, _STATISTICS[part], spreadsheets.whole_number(number))
        figures["count"] = int(executions) if executions else None


def _set(values: dict[str, Any], name: str, value: float) -> None:
    if values.setdefault(name, value) != value:
        raise ValueError(f"contradicts an earlier row, which gave {values[name]}")
