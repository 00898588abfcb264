"""Leads from a change of cycles in the gate's report to the instructions behind it."""

from collections.abc import Callable
from urllib.parse import urlencode

from pqfarm.gate import wording
from pqfarm.gate.judging import GateReport, Judgement
from pqfarm.model.operations import Operation
from pqfarm.model.results import Source

BASE = "base"
"""In the address of a job's disassembly, in the place of another job's number."""


def most_changed(judgement: Judgement) -> tuple[Operation, str] | None:
    """The function that moved most, of those whose operation moved past its limit."""
    moved = [
        (abs(change.functions[0].difference), change.operation, change.functions[0].function)
        for change in judgement.changes
        if change.operation and change.functions and wording.mark(change)
    ]
    return max(moved)[1:] if moved and judgement.source is Source.MODEL else None


def disassembly_query(operation: Operation, function: str) -> str:
    return urlencode({"operation": operation, "function": function, "against": BASE})


def with_links(report: GateReport, link: Callable[[Judgement, Operation, str], str]) -> GateReport:
    judgements = tuple(
        one.model_copy(update={"disassembly": link(one, *changed)})
        if (changed := most_changed(one))
        else one
        for one in report.judgements
    )
    return report.model_copy(update={"judgements": judgements})
