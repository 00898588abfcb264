"""Published figures, in the layout of pqm4's `benchmarks.csv` or `benchmarks.md`."""

import re
from dataclasses import dataclass
from pathlib import Path

from pqfarm.model.operations import Operation
from pqfarm.reports.pqm4_reader import MAX_BYTES, read_pqm4_table


@dataclass(frozen=True)
class Cycles:
    mean: int
    min: int
    max: int

    @property
    def spread(self) -> float:
        return (self.max - self.min) / self.mean


@dataclass(frozen=True)
class Entry:
    scheme: str
    implementation: str
    cycles: dict[Operation, Cycles]
    stack_bytes: dict[Operation, int]

    @property
    def family(self) -> str:
        """The name up to its level or size: `bikel1` is bike, and `ml-kem-768` is ml-kem."""
        return re.split(r"l?\d|_|(?<!^ml)-", self.scheme)[0]


def read_table(path: Path) -> list[Entry]:
    with path.open("rb") as file:
        rows = read_pqm4_table(file.read(MAX_BYTES + 1), str(path))
    return [
        Entry(
            row.scheme,
            row.implementation,
            cycles={
                name: Cycles(one.mean, one.min or one.mean, one.max or one.mean)
                for name, one in row.operations.items()
                if one.mean
            },
            stack_bytes={
                name: one.stack_bytes
                for name, one in row.operations.items()
                if one.stack_bytes is not None
            },
        )
        for row in rows
    ]
