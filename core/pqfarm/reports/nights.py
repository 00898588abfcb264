"""A night's report as Markdown."""

from collections.abc import Iterator

from pqfarm.reports.markdown import as_markdown_text
from pqfarm.wire.nights import Cell, NightReport, Status


def night_as_markdown(report: NightReport) -> str:
    return "\n".join(_lines(report)) + "\n"


def _lines(report: NightReport) -> Iterator[str]:
    yield f"# {report.title}: {report.summary}\n\n## Since the night before\n"
    changes = [f"- {as_markdown_text(cell.change)}" for cell in report.changes]
    yield from changes or [report.without_changes]
    targets = report.targets
    for scheme, matrix in report.matrices.items():
        yield f"\n## {scheme}\n\n| | {' | '.join(targets)} |\n|---|{'---|' * len(targets)}"
        for name, cells in matrix.items():
            words = (cells[target].status.words if target in cells else "" for target in targets)
            yield f"| {as_markdown_text(name)} | {' | '.join(words)} |"
        for cells in matrix.values():
            for cell in cells.values():
                yield from _explanation(cell)


def _explanation(cell: Cell) -> Iterator[str]:
    if cell.status in (Status.DIFFERS, Status.NOT_RUN):
        detail = as_markdown_text(" ".join(cell.detail.split()))
        yield f"\n**{as_markdown_text(cell.name)}**: {cell.status.words}. {detail}"
    if cell.replay:
        yield "\n" + "\n".join(f"    {command}" for command in cell.replay)
