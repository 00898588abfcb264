"""The gate's report in the terminal."""

from textwrap import indent

from rich.table import Table
from rich.text import Text

from pqfarm.gate import wording
from pqfarm.gate.judging import GateReport, Judgement, Outcome
from pqfarm_cli.output.terminal import (
    VERDICT_STYLES,
    numbers,
    plain,
    ruled_table,
    show,
    show_verdict,
    standard_output,
    words,
)

_MARK_STYLES = {"regression": "bold red", "improvement": "green", "accepted": "yellow"}


def print_gate_report(report: GateReport, as_json: bool) -> None:
    if as_json:
        print(report.model_dump_json(indent=2), flush=True)
        return
    out = standard_output()
    for judgement in report.judgements:
        outcome = (judgement.outcome, VERDICT_STYLES[judgement.outcome.verdict])
        title = plain(f" {wording.title(judgement)} ({wording.origin(judgement)})")
        out.print(Text.assemble("\n", outcome, title), soft_wrap=True)
        if judgement.changes and judgement.outcome is not Outcome.UNCHANGED:
            out.print(_table(judgement))
        for note in wording.notes(judgement):
            show(indent(note, "  "))
    show_verdict(report.verdict, wording.tally(report))


def _table(judgement: Judgement) -> Table:
    first, *counts, last = wording.HEADINGS
    table = ruled_table(*words(first), *numbers(*counts), *words(last), compact=True)
    for column, heading in zip(table.columns[1:], (*counts, last), strict=True):
        column.no_wrap, column.overflow = heading != "change", "fold"
    for change in judgement.changes:
        table.add_row(*wording.cells(change), style=_MARK_STYLES.get(wording.mark(change)))
    return table
