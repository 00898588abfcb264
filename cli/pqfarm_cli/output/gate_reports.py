"""Prints the gate's report, and writes it to the files that were asked for."""

from pathlib import Path
from textwrap import indent

from rich import box
from rich.table import Table
from rich.text import Text

from pqfarm.gate import wording
from pqfarm.gate.judging import GateReport, Judgement, Outcome
from pqfarm.model.errors import BadInput
from pqfarm_cli.output.terminal import VERDICT_STYLES, plain, standard_output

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
            out.print(plain(indent(note, "  ")), soft_wrap=True)
    verdict = (report.verdict, VERDICT_STYLES[report.verdict])
    out.print(Text.assemble("\nVerdict: ", verdict, f" ({wording.tally(report)})"))


def write_report(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}.") from None


def _table(judgement: Judgement) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    first, *numbers, last = wording.HEADINGS
    table.add_column(first, overflow="fold")
    for heading in numbers:
        table.add_column(heading, justify="right", no_wrap=heading != "change", overflow="fold")
    table.add_column(last, no_wrap=True)
    for change in judgement.changes:
        table.add_row(*wording.cells(change), style=_MARK_STYLES.get(wording.mark(change)))
    return table
