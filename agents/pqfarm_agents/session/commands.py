"""The commands that the agent sends, for a live program or for a script that one reads later."""

import struct
from collections.abc import Iterable, Iterator

from pqfarm.model.operations import ApiCall, Buffer
from pqfarm_agents.session.frames import Frame
from pqfarm_agents.session.messages import FrameType, Generator

CHUNK_BYTES = 512
_MOST_FLIPS = 4

Command = tuple[FrameType, bytes]


def write(buffer: Buffer, value: bytes, start: int = 0) -> Iterator[Command]:
    """Writes `value` from `start` on, and leaves the buffer with its length."""
    for offset in range(start, max(len(value), start + 1), CHUNK_BYTES):
        chunk = value[offset : offset + CHUNK_BYTES]
        yield FrameType.WRITE, struct.pack("<BI", buffer, offset) + chunk


def flip(buffer: Buffer, offset: int, mask: int) -> Command:
    return FrameType.FLIP, struct.pack("<BIB", buffer, offset, mask)


def change(buffer: Buffer, held: bytes, value: bytes) -> Iterator[Command]:
    """Turns what a buffer holds into `value`, with few bytes on the line."""
    shared = min(len(held), len(value))
    difference = int.from_bytes(held[:shared], "little") ^ int.from_bytes(value[:shared], "little")
    if difference.bit_count() > _MOST_FLIPS:
        yield from write(buffer, value)
        return
    while difference:
        bit = difference.bit_length() - 1
        yield flip(buffer, bit // 8, 1 << bit % 8)
        difference ^= 1 << bit
    if len(held) != len(value):
        yield from write(buffer, value, shared)


def seed(generator: Generator, value: bytes) -> Command:
    return FrameType.SEED, bytes([generator]) + value


def call(operation: ApiCall, repeats: int = 1) -> Command:
    return FrameType.CALL, bytes([operation.number, repeats])


def script(commands: Iterable[Command]) -> bytes:
    greeting = FrameType.HELLO, bytes(4)
    return b"".join(Frame(kind, 0, payload).encode() for kind, payload in (greeting, *commands))
