"""Writes a `booktabs` table."""

from pqfarm.model.schemes import Kind
from pqfarm.reports.notes import flags, grouped_notes
from pqfarm.reports.ranking import Metric
from pqfarm.reports.table import Row, Table

_ESCAPES = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
)


def latex_table(table: Table) -> str:
    groups = (rf"\multicolumn{{3}}{{c}}{{{name}}}" for name in (table.origin.unit, "stack"))
    lines = [
        r"% Needs \usepackage{booktabs}.",
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{str(table.origin).translate(_ESCAPES)}. Sizes are in bytes.}}",
        r"\begin{tabular}{llrrrrrrr}",
        r"\toprule",
        rf"& & {' & '.join(groups)} & \\",
        r"\cmidrule(lr){3-5} \cmidrule(lr){6-8}",
    ]
    by_kind = {kind: [row for row in table.rows if row.kind is kind] for kind in Kind}
    blocks = [_block(kind, rows) for kind, rows in by_kind.items() if rows]
    notes = (
        rf"\par{{\footnotesize\raggedright {note.translate(_ESCAPES)}\par}}"
        for note in grouped_notes(table.rows, table.origin)
    )
    ending = [r"\bottomrule", r"\end{tabular}", *notes, r"\end{table}", ""]
    return "\n".join([*lines, "\n\\midrule\n".join(blocks), *ending])


def _block(kind: Kind, rows: list[Row]) -> str:
    lines = [
        " & ".join(["scheme", "implementation", *kind.operations * 2, r"code \\"]),
        r"\midrule",
    ]
    for row in rows:
        figures = [row.figures(operation) for operation in kind.operations]
        numbers = [*(one.cycles for one in figures), *(one.stack_bytes for one in figures)]
        cells = [name.translate(_ESCAPES) for name in (row.scheme, row.variant)]
        if warnings := "; ".join(flags(row)):
            cells[1] = rf"\shortstack[l]{{{cells[1]}\\\scriptsize {warnings}}}"
        cells += [
            "--" if number is None else f"{number:,}".replace(",", r"\,")
            for number in (*numbers, Metric.CODE.of(row))
        ]
        lines.append(" & ".join(cells) + r" \\")
    return "\n".join(lines)
