"""A bare client, written from the protocol's reference alone, that can also send bad frames."""

import struct
import zlib
from dataclasses import dataclass
from enum import IntEnum

HELLO, WRITE, READ, FLIP, SEED, CALL = range(1, 7)
AT_MOST_ONCE, REPLY = 0x40, 0x80
REFUSAL, TEXT, FAULT, STARTED = 0xF0, 0xF1, 0xF2, 0xF4
MESSAGE, SIGNED_MESSAGE, OPENED_MESSAGE = 5, 6, 7
SIGN, VERIFY = 3, 4


class Action(IntEnum):
    """Those of probe/probe.c."""

    DRAW = 0
    SPIN = 1
    POKE = 2
    DESCEND = 3
    PRINT = 4
    ALLOCATE = 5
    CRASH = 6
    ASSERT = 7
    EXIT = 8


class Refused(Exception):
    pass


class Faulted(Exception):
    def __init__(self, payload):
        self.in_call, self.cause, self.pc, self.lr, self.sp, self.address = struct.unpack(
            "<BIQQQQ", payload
        )
        super().__init__(f"cause {self.cause:#x} at {self.pc:#x}")


@dataclass
class Called:
    returned: int
    exhausted: int
    requests: int
    sizes: list
    outputs: list
    violations: list
    figures: list
    heap: int


def encode(kind, sequence, payload):
    body = bytes([kind, sequence]) + payload
    body += struct.pack("<I", zlib.crc32(body))
    return b"\xc0" + body.replace(b"\xdb", b"\xdb\xdd").replace(b"\xc0", b"\xdb\xdc") + b"\xc0"


def parse_call(reply):
    head = struct.unpack_from("<iBI", reply)
    rest, lists = reply[9:], []
    for layout in ("<I", "<BI16s", "<BBi", "<Q"):
        end = 1 + rest[0] * struct.calcsize(layout)
        rows = struct.iter_unpack(layout, rest[1:end])
        lists.append([row if len(row) > 1 else row[0] for row in rows])
        rest = rest[end:]
    return Called(*head, *lists, *struct.unpack("<I", rest))


class Line:
    def __init__(self, connection, process, program):
        self.connection, self.process, self.program = connection, process, program
        self.sequence = 0
        self.unread = self.text = b""

    def read_until(self, mark):
        while mark not in self.unread:
            received = self.connection.recv(4096)
            assert received, "the program closed the line"
            self.unread += received
        before, _, self.unread = self.unread.partition(mark)
        return before

    def receive(self):
        self.read_until(b"\xc0")
        body = self.read_until(b"\xc0").replace(b"\xdb\xdc", b"\xc0").replace(b"\xdb\xdd", b"\xdb")
        assert body[-4:] == struct.pack("<I", zlib.crc32(body[:-4]))
        return body[0], body[1], body[2:-4]

    def ask(self, command, payload):
        self.sequence = (self.sequence + 1) % 256
        self.connection.sendall(encode(command, self.sequence, payload))
        while (frame := self.receive())[0] == TEXT:
            self.text += frame[2]
        kind, sequence, reply = frame
        assert sequence == self.sequence
        if kind == FAULT:
            raise Faulted(reply)
        if kind == REFUSAL:
            raise Refused(reply.decode())
        assert kind == command | 0x80
        return reply

    def stack_room(self):
        return int.from_bytes(self.ask(HELLO, bytes(4))[-4:], "little")

    def write(self, buffer, data):
        self.ask(WRITE, struct.pack("<BI", buffer, 0) + data)

    def read(self, buffer, count):
        return self.ask(READ, struct.pack("<BIH", buffer, 0, count))

    def seed(self, generator, seed):
        self.ask(SEED, bytes([generator]) + seed)

    def call(self, operation, repeats=1):
        return parse_call(self.ask(CALL, bytes([operation, repeats])))

    def act(self, action, *arguments, repeats=1):
        self.write(MESSAGE, struct.pack(f"<{1 + len(arguments)}i", action, *arguments))
        return self.call(SIGN, repeats)

    def draw(self, *sizes):
        self.act(Action.DRAW, *sizes)
        return self.read(SIGNED_MESSAGE, sum(sizes))
