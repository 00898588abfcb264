"""List the known schemes and their bundled implementations."""

import json

from rich import box
from rich.table import Table

from pqfarm.catalogue.schemes import catalogue
from pqfarm_cli.arguments.options import AsJson
from pqfarm_cli.output.terminal import standard_output


def schemes(as_json: AsJson = False) -> None:
    entries = sorted(catalogue().values(), key=lambda entry: entry.scheme.family.lower())
    if as_json:
        shown = {"id", "name", "kind", "version", "standing", "nist_level", "sizes"}
        listed = [
            entry.scheme.model_dump(mode="json", include=shown)
            | {"implementations": entry.names, "contenders": entry.contenders}
            for entry in entries
        ]
        print(json.dumps(listed, indent=2))
        return
    headings = ("scheme", "kind", "level", "standing", "version", "bundled")
    table = Table(*headings, box=box.SIMPLE_HEAD, show_edge=False, padding=0)
    for column in table.columns:
        column.no_wrap = column.header not in ("version", "bundled")
        column.overflow = "fold"
    for entry in entries:
        scheme = entry.scheme
        facts = scheme.id, scheme.kind, str(scheme.nist_level or "-"), scheme.standing
        table.add_row(*facts, scheme.version, ", ".join(entry.names) or "-")
    standard_output().print(table)
