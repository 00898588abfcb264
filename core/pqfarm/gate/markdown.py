"""The gate's report as a comment on a pull request."""

import re
from collections.abc import Iterator

from pqfarm.gate import wording
from pqfarm.gate.judging import GateReport, Judgement
from pqfarm.model.results import Verdict

MAX_CHARACTERS = 60_000
"""GitHub refuses a comment of more than 65,536."""
_MAX_NOTES = 4_000
_LEGEND = (
    "\nThe head is the commit that was judged, and the base the one that it is compared with.\n"
)
_WORST_FIRST = (Verdict.FAIL, Verdict.ERROR, Verdict.SKIP, Verdict.PASS)


def markdown(report: GateReport) -> str:
    text = f"## pqfarm gate: {report.verdict} ({wording.tally(report)})\n"
    ordered = sorted(report.judgements, key=lambda one: _WORST_FIRST.index(one.outcome.verdict))
    for shown, judgement in enumerate(ordered):
        section = "".join(f"{line}\n" for line in _section(judgement))
        if len(text) + len(section) > MAX_CHARACTERS:
            return f"{text}\n{len(ordered) - shown} more did not fit here.\n"
        text += section
    return text + _LEGEND


def _section(judgement: Judgement) -> Iterator[str]:
    title = _code(wording.title(judgement))
    yield f"\n### {title} ({wording.origin(judgement)}): {judgement.outcome}"
    if changes := wording.moved(judgement):
        yield f"\n| {' | '.join(wording.HEADINGS)} |\n|:--|--:|--:|--:|--:|:--|"
        for change in changes:
            *figures, mark = wording.cells(change)
            yield f"| {' | '.join(figures)} | {f'**{mark}**' if change.regression else mark} |"
        if same := len(judgement.changes) - len(changes):
            yield f"\nFigures that are the same: {same}."
    elif judgement.changes:
        yield "\nEvery figure is the same."
    if (judgement.disassembly or "").startswith(("http://", "https://")):
        yield f"\n[Base and head, instruction by instruction](<{judgement.disassembly}>)"
        judgement = judgement.model_copy(update={"disassembly": None})
    if notes := "\n".join(wording.notes(judgement)):
        # These quote the submitted code, which must not be able to mention, link or format.
        shown = "".join(char if char.isprintable() or char == "\n" else " " for char in notes)
        shown = shown[:_MAX_NOTES] + ("\n..." if len(shown) > _MAX_NOTES else "")
        fence = _backticks(shown, at_least=3)
        yield f"\n{fence}text\n{shown}\n{fence}"


def _code(text: str) -> str:
    ticks = _backticks(text, at_least=1)
    return f"{ticks}{text}{ticks}"


def _backticks(text: str, at_least: int) -> str:
    return "`" * max([at_least, *(len(run) + 1 for run in re.findall("`+", text))])
