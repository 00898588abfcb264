"""The secret bytes that an operation leaves in memory when it returns."""

from enum import StrEnum

from pydantic import Field, NonNegativeInt

from pqfarm.model.base import Model
from pqfarm.model.operations import Operation
from pqfarm.model.profiles import LONGEST_NAME

MOST_RESIDUES = 60


class MemoryKind(StrEnum):
    STACK = "stack"
    HEAP = "heap"
    STATIC = "static"


class Residue(Model):
    operation: Operation
    function: str = Field(max_length=LONGEST_NAME)
    """The one in whose frame they lie. Outside the stack, the one that had them written."""
    file: str | None = Field(max_length=LONGEST_NAME)
    memory: MemoryKind
    secret_bytes: NonNegativeInt
