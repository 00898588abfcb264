"""The public tables of known-answer digests."""

import csv
from functools import cache

from tests.support.shared_data import shared_file


@cache
def published_rows() -> dict[str, dict[str, str]]:
    """By the digest of the first record."""
    rows = {}
    for name in ("kat-digests", "kat-digests-signature-candidates"):
        with shared_file(f"data/vectors/{name}.csv").open() as table:
            rows |= {row["sha256_first"]: row for row in csv.DictReader(table)}
    return rows
