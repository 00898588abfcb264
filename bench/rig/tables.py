"""A benchmark's figures in the terminal."""

from collections.abc import Iterable, Mapping, Sequence

from pqfarm_cli.output.terminal import numbers, ruled_table, standard_output, words


def print_table(title: str, headings: Sequence[str], rows: Mapping[str, Iterable[float]]) -> None:
    table = ruled_table(*words(title), *numbers(*headings))
    for name, row in rows.items():
        table.add_row(name, *(f"{one:,}" if isinstance(one, int) else f"{one:.3f}" for one in row))
    standard_output().print(table)
