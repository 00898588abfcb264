"""Results go to standard output, and all else to standard error."""

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from pqfarm.model.results import Verdict

console = Console(stderr=True, highlight=False)

VERDICT_STYLES = {
    Verdict.PASS: "green",
    Verdict.FAIL: "bold red",
    Verdict.ERROR: "bold magenta",
    Verdict.SKIP: "yellow",
}
_WIDTH_IN_A_PIPE = 200


def standard_output() -> Console:
    out = Console(highlight=False)
    return out if out.is_terminal else Console(highlight=False, width=_WIDTH_IN_A_PIPE)


def plain(text: str) -> Text:
    """Text from an implementation, without anything that a terminal would obey."""
    return Text("".join(char if char.isprintable() or char in "\n\t" else "?" for char in text))


def say(text: str, style: str | None = None, end: str = "\n") -> None:
    """To standard error."""
    console.print(plain(text), style=style, end=end, soft_wrap=True)


def show(text: str, style: str | None = None) -> None:
    """To standard output."""
    standard_output().print(plain(text), style=style, soft_wrap=True)


def show_verdict(verdict: Verdict, tally: str, undone: str = "") -> None:
    word, but = (verdict, VERDICT_STYLES[verdict]), plain(f", but {undone}" if undone else "")
    but.stylize(VERDICT_STYLES[Verdict.SKIP])
    standard_output().print(Text.assemble("\nVerdict: ", word, f" ({tally})", but), soft_wrap=True)


def ruled_table(*columns: Column, compact: bool = False) -> Table:
    return Table(
        *columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=compact
    )


def words(*headings: str) -> list[Column]:
    return [Column(plain(heading), overflow="fold") for heading in headings]


def numbers(*headings: str) -> list[Column]:
    return [Column(one, justify="right", no_wrap=True, min_width=len(one)) for one in headings]
