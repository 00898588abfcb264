"""A ranking as tables of text, for Markdown and LaTeX."""

from collections.abc import Sequence

from pqfarm.reports.captions import caption, ratio_in_words, sample_counts, table_notes
from pqfarm.reports.comparison_text import Grid, as_markdown
from pqfarm.reports.markdown import as_markdown_text
from pqfarm.reports.notes import flags
from pqfarm.reports.ranking import Metric
from pqfarm.reports.standings import Ranking, column_heading
from pqfarm.reports.table import Row

MISSING = "\N{EN DASH}"


def ranking_grid(ranking: Ranking, rows: Sequence[Row], metrics: Sequence[Metric]) -> Grid:
    """The ratio follows the figure that ranks. Samples are counted where rows differ in them."""
    columns = {"implementation": [row.name for row in rows]}
    for metric in metrics:
        values = map(metric.of, rows)
        columns[column_heading(metric)] = [MISSING if n is None else f"{n:,}" for n in values]
        if metric is ranking.metric:
            columns["ratio"] = [ratio_in_words(ranking, row) or MISSING for row in rows]
    counts = [sample_counts([row], ranking.only) or MISSING for row in rows]
    if ranking.speeds[-1] in metrics and len(set(counts)) > 1:
        columns["samples"] = counts
    return Grid(list(columns), [list(cells) for cells in zip(*columns.values(), strict=True)])


def markdown_table(ranking: Ranking) -> str:
    grid = ranking_grid(ranking, ranking.rows, ranking.columns)
    for cells, row in zip(grid.rows, ranking.rows, strict=True):
        cells[0] += f" ({warnings})" if (warnings := "; ".join(flags(row))) else ""
    notes = (f"- {as_markdown_text(note)}" for note in table_notes(ranking, ranking.rows))
    parts = [
        f"## {as_markdown_text(ranking.title)}",
        as_markdown_text(caption(ranking, ranking.rows)),
        as_markdown(grid),
        "\n".join(notes),
    ]
    return "\n\n".join(parts) + "\n"
