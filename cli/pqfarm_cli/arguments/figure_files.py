"""Reads a file of figures: what `--json` printed, or one of pqm4's tables."""

from pathlib import Path

from pqfarm.model.errors import BadInput
from pqfarm.model.results import Report, Source
from pqfarm.model.text import decode
from pqfarm.reports.baselines import ComparisonReport
from pqfarm.reports.pqm4_reader import read_pqm4_table
from pqfarm.reports.table import Origin, Table, Tables
from pqfarm_cli.arguments.bad_input import as_bad_input

_MAX_BYTES = 64 * 2**20


def read_figures(path: Path) -> tuple[Table, ...]:
    content = read_limited(path)
    text = decode(content).strip()
    if not text.startswith("{"):
        origin = Origin(name="published", source=Source.PUBLISHED, description="from a pqm4 table")
        return (Table(origin=origin, rows=tuple(read_pqm4_table(content, str(path)))),)
    return Tables.of(_parse_report(text, path).results).tables


def read_report(path: Path) -> Report:
    return _parse_report(decode(read_limited(path)).strip(), path)


def _parse_report(text: str, path: Path) -> Report:
    with as_bad_input(f"{path} is not what `pqfarm run --json` prints"):
        return ComparisonReport.model_validate_json(text)


def read_limited(path: Path) -> bytes:
    with as_bad_input(f"Cannot read {path}"), path.open("rb") as file:
        content = file.read(_MAX_BYTES + 1)
    if len(content) > _MAX_BYTES:
        raise BadInput(f"{path} is past the limit of {_MAX_BYTES >> 20} MiB.")
    return content
