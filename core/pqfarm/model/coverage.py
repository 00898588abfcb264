"""What of an implementation's own code a job ran, as a virtual board saw it."""

from enum import StrEnum

from pydantic import Field, NonNegativeInt

from pqfarm.model.base import Model
from pqfarm.model.profiles import LONGEST_NAME

MOST_PLACES = 500


class SourcePlace(Model):
    function: str = Field(max_length=LONGEST_NAME)
    """The innermost, where one was inlined into another."""
    file: str | None = Field(max_length=LONGEST_NAME)
    line: NonNegativeInt | None

    @property
    def where(self) -> str:
        return f"{self.file}:{self.line}" if self.file else ""


class MissedLine(SourcePlace):
    instructions: NonNegativeInt
    """How many of this line's never ran."""


class BranchDirection(StrEnum):
    TAKEN = "taken"
    NOT_TAKEN = "not-taken"


class MissedDirection(SourcePlace):
    direction: BranchDirection
    """Of a branch instruction, which may test the opposite of its source line."""
    branches: NonNegativeInt

    @property
    def words(self) -> str:
        how = "never taken" if self.direction is BranchDirection.TAKEN else "always taken"
        return f"branch {how}" if self.branches == 1 else f"{self.branches:,} branches {how}"


class Coverage(Model):
    instructions: NonNegativeInt
    executed: NonNegativeInt
    missed: tuple[MissedLine, ...] = Field(max_length=MOST_PLACES)
    branches: NonNegativeInt
    """The conditional branches among the executed instructions."""
    both_ways: NonNegativeInt
    missed_directions: tuple[MissedDirection, ...] = Field(max_length=MOST_PLACES)

    @property
    def summary(self) -> str:
        return (
            f"{self.executed:,} of {self.instructions:,} instructions ran, and "
            f"{self.both_ways:,} of their {self.branches:,} branches went both ways"
        )

    @property
    def is_cut(self) -> bool:
        """Whether there were more places than are listed."""
        listed = sum(one.instructions for one in self.missed)
        listed += sum(one.branches for one in self.missed_directions)
        return listed < self.instructions - self.executed + self.branches - self.both_ways
