"""How a program reports a fault, and what the agent makes of it."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from pqfarm.model.findings import FindingKind

ABORTED = 0xFFFF_FFFF
OUT_OF_HEAP = 0xFFFF_FFFE
"""The two causes in a fault report that come from the harness, and not from the machine."""


@dataclass(frozen=True)
class FaultReport:
    in_call: bool
    cause: int
    pc: int
    lr: int
    sp: int
    address: int

    @classmethod
    def parse(cls, payload: bytes) -> Self:
        try:
            return cls(*struct.unpack_from("<?IQQQQ", payload))
        except struct.error:
            raise ValueError("the payload is too short") from None


@dataclass
class Stopped(Exception):
    """The program went wrong, through no fault of the board."""

    kind: FindingKind
    what: str
    """Follows the operation's name: "did not finish in ..."."""
    pc: int | None = None
    caller: int | None = None
    """An address inside the instruction that called the function at `pc`, as far as is known."""
    callers: Sequence[int] | None = None
    """The whole chain of calls, the innermost first, where a virtual board has followed it."""
