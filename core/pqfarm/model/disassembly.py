"""The instructions of the functions that ran, and what each cost in each operation."""

from typing import NamedTuple

from pqfarm.model.base import Model
from pqfarm.model.operations import Operation
from pqfarm.model.timing_rules import Rule

DISASSEMBLY_FILE = "disassembly.json"
"""Among the files that a farm keeps of a job."""
MOST_BYTES = 8 * 2**20


class CodeLine(NamedTuple):
    """One instruction. There are thousands, so it is stored as an array."""

    address: int
    text: str
    """As objdump reads it."""
    file: str | None
    line: int | None
    inlined: tuple[str, ...]
    """The functions that it came from, the outermost first."""
    macros: tuple[str, ...]
    """The macro calls between its source line and it, the outermost first."""
    written: str | None
    """As the assembler saw it, with the author's names for registers."""


class Cost(NamedTuple):
    runs: int
    cycles: int
    stalls: dict[Rule, int]
    """What its cycles have beyond its runs. A saving is negative."""


class FunctionCode(NamedTuple):
    name: str
    lines: tuple[CodeLine, ...]


class Disassembly(Model):
    exchange: str
    """The inputs, as in a profile."""
    functions: tuple[FunctionCode, ...]
    costs: dict[Operation, dict[int, Cost]]
    """By address, of the instructions that ran."""
