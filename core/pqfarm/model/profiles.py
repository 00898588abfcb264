"""Where one run of an operation spent its cycles, as a virtual board saw it."""

from collections import Counter
from enum import StrEnum
from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from pqfarm.model.base import Model

MOST_FUNCTIONS = 300
MOST_LINES = 40
MOST_FRAMES = 400
MOST_STACK_FRAMES = 64
LONGEST_NAME = 200

_Count = Annotated[int, Field(ge=0, lt=2**63)]
_Name = Annotated[str, StringConstraints(max_length=LONGEST_NAME)]


class Primitive(StrEnum):
    SHA3 = "sha3"
    """With SHAKE and the Keccak permutation."""
    SHA2 = "sha2"
    AES = "aes"

    @property
    def label(self) -> str:
        return {Primitive.SHA3: "SHA-3", Primitive.SHA2: "SHA-2", Primitive.AES: "AES"}[self]


class FunctionCycles(Model):
    """Of a function of the binary, with whatever the compiler inlined into it."""

    function: _Name
    file: _Name | None
    calls: _Count
    self_cycles: _Count
    total_cycles: _Count
    """With those of the functions that it called."""


class LineCycles(Model):
    function: _Name
    file: _Name
    line: _Count
    cycles: _Count


class Frame(Model):
    """One box of the flame graph. Its caller is the last box before it of a lesser depth."""

    function: _Name
    depth: _Count
    cycles: _Count
    """With those of the functions that it called."""
    primitive: Primitive | None = None


class StackFrame(Model):
    function: _Name
    file: _Name | None
    line: _Count | None
    """Where it calls the next; for the last, where the stack is deepest."""
    stack_bytes: _Count


class Profile(Model):
    exchange: _Name
    """The inputs: the first timed seed, or record 0 of a scheme that is too slow to run again."""
    cycles: _Count
    hashing: dict[Primitive, _Count]
    functions: tuple[FunctionCycles, ...] = Field(max_length=MOST_FUNCTIONS)
    """Most cycles of their own first."""
    lines: tuple[LineCycles, ...] = Field(max_length=MOST_LINES)
    """The costliest."""
    call_tree: tuple[Frame, ...] = Field(max_length=MOST_FRAMES)
    deepest_stack: tuple[StackFrame, ...] = Field(max_length=MOST_STACK_FRAMES)
    """The outermost first."""

    @model_validator(mode="after")
    def _is_a_tree(self) -> Self:
        before = -1
        for frame in self.call_tree:
            if frame.depth > before + 1:
                raise ValueError(f"{frame.function} has no caller in call_tree")
            before = frame.depth
        return self

    def share(self, cycles: int) -> float:
        return cycles / self.cycles if self.cycles else 0.0

    @property
    def hashing_share(self) -> float:
        return self.share(sum(self.hashing.values()))


class FunctionChange(Model):
    """Its own cycles or instructions on the first seed, without those of its callees."""

    function: str
    base: int
    head: int

    @property
    def difference(self) -> int:
        return self.head - self.base


def changed_functions(base: Profile, head: Profile) -> list[FunctionChange]:
    """By their own cycles, the largest change first. Nothing, if the inputs were not the same."""
    if base.exchange != head.exchange:
        return []
    return changes_by_function(_self_cycles(base), _self_cycles(head))


def changes_by_function(before: Counter[str], after: Counter[str]) -> list[FunctionChange]:
    changes = (
        FunctionChange(function=name, base=before[name], head=after[name])
        for name in dict.fromkeys([*before, *after])
    )
    return sorted((one for one in changes if one.difference), key=lambda one: -abs(one.difference))


def _self_cycles(profile: Profile) -> Counter[str]:
    """By name alone, so that a function that moves to another file has not changed."""
    cycles = Counter[str]()
    for one in profile.functions:
        cycles[one.function] += one.self_cycles
    return cycles
