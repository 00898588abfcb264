"""Writes corner cases as TOML."""

import json

from pqfarm.model.corners import Corners


def as_toml(corners: Corners, arguments: str) -> str:
    lines = [f"# Written by `python -m scripts.corner_cases {arguments}`."]
    for table, rows in corners.model_dump(mode="json", exclude_defaults=True).items():
        for row in rows:
            # JSON's strings, numbers, booleans and lists are TOML's too.
            lines += ["", f"[[{table}]]", *(f"{key} = {json.dumps(row[key])}" for key in row)]
    return "\n".join(lines) + "\n"
