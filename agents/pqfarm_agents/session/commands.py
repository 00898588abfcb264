"""The commands that the agent sends, for a live program or for a script that one reads later."""

import struct
from collections.abc import Iterable, Iterator, Mapping

from pqfarm.model.operations import ApiCall, Buffer
from pqfarm.model.schemes import Kind
from pqfarm_agents.session.cases import Case
from pqfarm_agents.session.frames import ProtocolFrame
from pqfarm_agents.session.messages import FrameType, Generator

CHUNK_BYTES = 512
_MOST_FLIPS = 4

Command = tuple[FrameType, bytes]
GREETING: Command = FrameType.HELLO, bytes(4)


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


def prepare(case: Case) -> Iterator[Command]:
    """What goes before the calls of an exchange."""
    yield seed(case.generator, case.seed)
    if case.message is not None:
        yield from write(Buffer.MESSAGE, case.message)


def script(kind: Kind, cases: Iterable[Case], bad: Iterable[Mapping[Buffer, bytes]] = ()) -> bytes:
    """For a program that a tool watches: exchanges, and then the last operation on bad input."""
    commands = [GREETING]
    for case in cases:
        commands += [*prepare(case), *map(call, kind.operations)]
    for values in bad:
        commands += [one for buffer, value in values.items() for one in write(buffer, value)]
        commands.append(call(kind.operations[-1]))
    return encoded(commands)


def encoded(commands: Iterable[Command]) -> bytes:
    return b"".join(ProtocolFrame(command, 0, payload).encode() for command, payload in commands)
