"""Results go to standard output, and all else to standard error."""

from collections import Counter as Tally
from collections.abc import Sequence
from textwrap import indent

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from pqfarm.model.labels import Label, LabelValue
from pqfarm.model.results import Counter, Finding, JobResult, Platform, Report, Source, Verdict
from pqfarm.reports.builds import with_best_builds
from pqfarm.reports.comparison import Column, SideBySide
from pqfarm.reports.comparison_text import Grid, message_grid
from pqfarm.reports.host_times import time_grid
from pqfarm.reports.notes import grouped_notes
from pqfarm.reports.table import Origin, Row
from pqfarm.reports.units import megahertz

console = Console(stderr=True, highlight=False)

VERDICT_STYLES = {
    Verdict.PASS: "green",
    Verdict.FAIL: "bold red",
    Verdict.ERROR: "bold magenta",
    Verdict.SKIP: "yellow",
}
_SOURCE_NOTES = {
    Source.SILICON: "silicon",
    Source.MODEL: "model, not silicon",
    Source.HOST: "host",
    Source.PUBLISHED: "published",
}
_WIDTH_IN_A_PIPE = 200


def standard_output() -> Console:
    out = Console(highlight=False)
    return out if out.is_terminal else Console(highlight=False, width=_WIDTH_IN_A_PIPE)


def print_report(report: Report, as_json: bool) -> None:
    report = with_best_builds(report)
    if as_json:
        print(report.model_dump_json(indent=2), flush=True)
        return
    out = standard_output()
    by_platform: dict[Platform, list[JobResult]] = {}
    for result in report.results:
        if result.platform and result.operations:
            by_platform.setdefault(result.platform, []).append(result)
    for platform, results in by_platform.items():
        out.print(Text(f"\n{platform.target} ({_SOURCE_NOTES[platform.source]})", style="bold"))
        out.print(Text(_describe(platform), style="dim"), soft_wrap=True)
        out.print(_figures(platform, results))
        for note in grouped_notes(map(Row.of, results), Origin.of(platform)):
            out.print(plain(note), soft_wrap=True)
        _print_times(out, Origin.of(platform), results)
    for best in report.best_builds:
        build = best.build_name or "the default, gcc -O3"
        title = f"{best.scheme}/{best.implementation} on {best.target}"
        out.print(plain(f"\nBest build of {title}: {build}"), style="bold", soft_wrap=True)
    for result in report.results:
        if result.findings or result.vectors or _labels(result):
            print_findings(out, result)
    out.print(_summary(report))


def plain(text: str) -> Text:
    """Text from an implementation, without anything that a terminal would obey."""
    return Text("".join(char if char.isprintable() or char in "\n\t" else "?" for char in text))


def grid_table(grid: Grid) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for place, heading in enumerate(grid.headings):
        is_name = place == 0 or heading == "operation"
        table.add_column(plain(heading), justify="left" if is_name else "right", overflow="fold")
    for row in grid.rows:
        table.add_row(*map(plain, row))
    return table


def _print_times(out: Console, origin: Origin, results: Sequence[JobResult]) -> None:
    columns = tuple(Column.of(origin, Row.of(result)) for result in results)
    together = SideBySide(columns=columns, lines=())
    if conditions := together.worst_conditions:
        out.print("", grid_table(time_grid(origin, results)))
        out.print(plain(f"Host: {conditions.summary}."), style="dim", soft_wrap=True)
        if conditions.warning:
            out.print(plain(conditions.warning), style="yellow", soft_wrap=True)
    if by_length := message_grid(together):
        out.print("", grid_table(by_length))


def _title(result: JobResult) -> str:
    return f"{result.scheme}/{result.implementation} {result.build_name}".rstrip()


def _describe(platform: Platform) -> str:
    if platform.counter is Counter.NONE:
        return f"{platform.cpu}; not timed; sizes in bytes"
    clock = f" at {megahertz(platform.clock_hz)}" if platform.clock_hz else ""
    unit = "rdtsc ticks, not core cycles" if platform.counter is Counter.RDTSC else "cycles"
    return f"{platform.cpu}{clock}; median {unit}; sizes in bytes"


def _figures(platform: Platform, results: Sequence[JobResult]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column("implementation", overflow="fold")
    table.add_column("operation", no_wrap=True)
    unit = "ticks" if platform.counter is Counter.RDTSC else "cycles"
    timed = [] if platform.counter is Counter.NONE else [unit]
    uses_heap = any(one.heap_bytes for result in results for one in result.operations.values())
    memory = ["stack", *(["heap"] if uses_heap else []), "total RAM"]
    for heading in (*timed, *memory, "text", "data", "bss"):
        table.add_column(heading, justify="right", no_wrap=True)
    for result in results:
        name = plain(_title(result))
        if not result.verified:
            name.append(" (unverified)", style="yellow")
        if result.labels.get(Label.CONSTANT_TIME) == LabelValue.LEAKS:
            name.append(" (leaks)", style="bold red")
        if result.doubt:
            name.append(" (timing in doubt)", style="yellow")
        sizes = [f"{count:,}" for count in result.size.model_dump().values()] if result.size else []
        for operation, figures in result.operations.items():
            cycles = [f"{figures.cycles.median:,}"] if figures.cycles else []
            heap = [figures.heap_bytes] if uses_heap else []
            total = figures.ram_bytes(result.size)
            ram = [] if total is None else [figures.stack_bytes, *heap, total]
            table.add_row(name, operation, *cycles, *(f"{count:,}" for count in ram), *sizes)
            name, sizes = Text(), []
        if result.constructor_cycles:
            table.add_row(name, "constructors", f"{result.constructor_cycles:,}")
    return table


def print_findings(out: Console, result: JobResult) -> None:
    heading = plain(f"{_title(result)} on {result.target}")
    verdict = (result.verdict, VERDICT_STYLES[result.verdict])
    out.print(Text.assemble("\n", verdict, " ", heading))
    if labels := _labels(result):
        out.print(plain(f"  {labels}"), soft_wrap=True)
    for vectors in result.vectors:
        out.print(plain(indent(vectors.summary, "  ")), soft_wrap=True)
    for finding in result.findings:
        out.print(plain(indent(_finding_text(finding), "  ")), soft_wrap=True)


def _labels(result: JobResult) -> str:
    return "; ".join(
        f"{name}: {value}"
        for name, value in result.labels.items()
        if value != LabelValue.NOT_CHECKED or name == Label.CONSTANT_TIME
    )


def _finding_text(finding: Finding) -> str:
    stage = f"{finding.stage}: " if finding.stage else ""
    warning = "warning: " if finding.is_warning else ""
    return f"{stage}{warning}{finding.message}"


def _summary(report: Report) -> Text:
    tally = Tally(result.verdict for result in report.results)
    counts = ", ".join(f"{tally[verdict]} {verdict}" for verdict in Verdict if tally[verdict])
    verdict = (report.verdict, VERDICT_STYLES[report.verdict])
    return Text.assemble("\nVerdict: ", verdict, f" ({counts})")
