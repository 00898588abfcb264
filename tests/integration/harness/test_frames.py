import hashlib
import struct

import pytest

from tests.integration.harness.line import (
    AT_MOST_ONCE,
    CALL,
    FLIP,
    HELLO,
    MESSAGE,
    OPENED_MESSAGE,
    READ,
    REPLY,
    SEED,
    SIGNED_MESSAGE,
    VERIFY,
    WRITE,
    Refused,
    encode,
)


def test_every_byte_value_crosses_the_line_both_ways(start):
    line = start("kat")
    line.write(MESSAGE, bytes(range(256)) * 2)
    assert line.read(MESSAGE, 512) == bytes(range(256)) * 2


def test_damaged_frames_get_no_reply_and_do_not_spoil_the_next(start):
    line = start("kat")
    good = encode(HELLO, 99, b"\xdb\x02\x03\x04")
    flipped = [good[:i] + bytes([good[i] ^ 4]) + good[i + 1 :] for i in range(1, len(good) - 1)]
    cut_short = [good[:i] for i in range(len(good) - 1)]
    too_long = encode(WRITE, 99, bytes(521))
    dangling_escape = good[:-1] + b"\xdb\xc0"
    for damaged in (*flipped, *cut_short, too_long, dangling_escape, b"noise\xdb"):
        line.connection.sendall(damaged)
        assert line.ask(HELLO, b"1234").startswith(b"1234")


@pytest.mark.parametrize(("mark", "left"), [(0, b"\x00"), (AT_MOST_ONCE, b"\x01")])
def test_only_a_marked_command_is_known_by_its_sequence_number(start, mark, left):
    line = start("kat")
    line.ask(HELLO, bytes(4))
    line.write(MESSAGE, b"\x00")
    for _ in range(2):
        line.connection.sendall(encode(FLIP | mark, 77, struct.pack("<BIB", MESSAGE, 0, 1)))
        assert line.receive() == (FLIP | REPLY, 77, b"")
    assert line.read(MESSAGE, 1) == left


def test_a_program_that_has_been_reset_ignores_what_is_sent_again(start):
    line = start("kat")
    line.write(MESSAGE, b"\x00")
    for _ in range(2):
        line.connection.sendall(encode(FLIP | AT_MOST_ONCE, 77, struct.pack("<BIB", MESSAGE, 0, 1)))
    assert line.read(MESSAGE, 1) == b"\x00"


def test_impossible_commands_are_refused_with_the_reason(start):
    line = start("speed")
    for command, payload, reason in [
        (0x7F, b"", "no such command"),
        (HELLO, b"", "wrong length"),
        (WRITE, struct.pack("<BIB", 2, 0, 0), "no such buffer"),
        (WRITE, struct.pack("<BIB", 8, 0, 0), "no such buffer"),
        (WRITE, struct.pack("<BIB", MESSAGE, 600, 0), "past the end"),
        (WRITE, struct.pack("<BIH", MESSAGE, 2**32 - 1, 0), "past the end"),
        (READ, struct.pack("<BIH", MESSAGE, 0, 513), "at most 512"),
        (FLIP, struct.pack("<BIB", MESSAGE, 600, 1), "past the end"),
        (SEED, b"\x00" + bytes(257), "at most 256"),
        (SEED, b"\x01" + bytes(47), "48 bytes"),
        (SEED, b"\x02" + bytes(16), "not all zero"),
        (SEED, b"\x03", "no such generator"),
        (CALL, b"\x01\x01", "no such operation"),
        (CALL, b"\x00\x00", "1 to 32"),
        (CALL, b"\x00\x21", "1 to 32"),
    ]:
        with pytest.raises(Refused, match=reason):
            line.ask(command, payload)


def test_digests_are_blake2s_on_each_side_of_a_block_boundary(start):
    line = start("kat")
    for length in (0, 1, 63, 64, 65, 128, 129, 515):
        data = hashlib.shake_128().digest(length)
        line.write(SIGNED_MESSAGE, data)
        digest = hashlib.blake2s(data, digest_size=16).digest()
        assert line.call(VERIFY).outputs == [(OPENED_MESSAGE, length, digest)]


def test_typing_run_works_only_until_the_agent_says_hello(start):
    line = start("stack")
    line.connection.sendall(b"run\r")
    assert b"keypair: returned 0, " in line.read_until(b" bytes of stack\r\n")
    line.ask(HELLO, bytes(4))
    line.connection.sendall(b"run\r" + encode(HELLO, 9, bytes(4)))
    assert line.read_until(b"\xc0") == b""
