"""The interfaces of OpenSSL and XKCP, on the farm's own primitives."""

import ctypes
import hashlib
from pathlib import Path

import pytest

from pqfarm.catalogue import paths
from tests.support.c_builds import HOST, SANITIZED, run

INTERFACES = paths.HARNESS / "symmetric/interfaces"
MESSAGE = bytes(range(200)) * 2


def test_openssls_calls_give_what_the_real_library_gives():
    calls = Path(__file__).with_name("openssl_calls.c")
    sources = set(INTERFACES.glob("*.c")) - {INTERFACES / "openssl_random.c"}
    ours = run(SANITIZED.link(f"-I{paths.HARNESS}/include/libcrypto", calls, *sources))
    assert ours.splitlines() == run(SANITIZED.link(calls, "-lcrypto")).splitlines()
    assert len(ours.splitlines()) > 900


@pytest.fixture(scope="module")
def xkcp():
    return ctypes.CDLL(str(HOST.link("-shared", INTERFACES / "keccak_xkcp.c")))


def size(number):
    return ctypes.c_size_t(number)


def incremental(xkcp, capacity, suffix, pieces, digest_bytes, more_bytes=0):
    """`pieces` are bytes and how many of their bits count."""
    state, output = ctypes.create_string_buffer(256), ctypes.create_string_buffer(400)
    rest = ctypes.byref(output, digest_bytes)
    statuses = [
        xkcp.xkcp_Keccak_HashInitialize(state, 1600 - capacity, capacity, 8 * digest_bytes, suffix),
        *(xkcp.xkcp_Keccak_HashUpdate(state, piece, size(bits)) for piece, bits in pieces),
        xkcp.xkcp_Keccak_HashFinal(state, output),
        xkcp.xkcp_Keccak_HashSqueeze(state, rest, size(8 * more_bytes)),
    ]
    assert not any(statuses)
    return output.raw[: digest_bytes + more_bytes]


@pytest.mark.parametrize("length", [0, 1, 71, 72, 135, 136, 167, 168, 169, 400])
def test_xkcps_calls_give_what_hashlib_gives(xkcp, length):
    message, output = MESSAGE[:length], ctypes.create_string_buffer(300)
    pieces = [(piece, 8 * len(piece)) for piece in (message[:5], message[5:])]
    for bits in (224, 256, 384, 512):
        expected = hashlib.new(f"sha3_{bits}", message).digest()
        xkcp[f"xkcp_SHA3_{bits}"](output, message, size(length))
        assert output.raw[: bits // 8] == expected
        assert incremental(xkcp, 2 * bits, 0x06, pieces, bits // 8) == expected
    for bits in (128, 256):
        expected = hashlib.new(f"shake_{bits}", message).digest(300)
        xkcp[f"xkcp_SHAKE{bits}"](output, size(300), message, size(length))
        assert output.raw == expected
        assert incremental(xkcp, 2 * bits, 0x1F, pieces, 0, 300) == expected


def test_a_message_may_end_within_a_byte(xkcp):
    # SHAKE's suffix is 1111, so two of those bits as input and two as suffix are the same.
    assert incremental(xkcp, 256, 0x07, [(b"abc\xff", 26)], 32) == hashlib.shake_128(b"abc").digest(
        32
    )
    # NIST's example of SHA3-256 for the five bits 11001.
    assert incremental(xkcp, 512, 0x06, [(b"\x13", 5)], 32).hex().startswith("7b0047cf5a456882")


def test_padding_that_starts_at_a_blocks_last_bit_takes_another_block(xkcp):
    spilled = incremental(xkcp, 256, 0x01, [(bytes(168), 8 * 168 - 1)], 32)
    # On a host a sponge begins with the standard's state, so the padding can be written out.
    state, blocks = ctypes.create_string_buffer(256), (bytes(167) + b"\x80") * 2
    xkcp.xkcp_KeccakWidth1600_SpongeInitialize(state, 1344, 256)
    xkcp.xkcp_KeccakWidth1600_SpongeAbsorb(state, blocks, size(len(blocks)))
    assert spilled == state.raw[:32]
