"""The harness's four programs."""

from enum import StrEnum


class Program(StrEnum):
    TEST = "test"
    KAT = "kat"
    SPEED = "speed"
    STACK = "stack"

    @property
    def measures(self) -> bool:
        """Such a program restarts before each run of an operation."""
        return self in (Program.SPEED, Program.STACK)
