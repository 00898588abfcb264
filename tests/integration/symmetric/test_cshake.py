"""cSHAKE, against NIST's samples and against SP 800-185 restated in Python."""

import hashlib
import random
from ctypes import c_size_t, c_uint64, create_string_buffer

import pytest

RATES = {128: 168, 256: 136}


def sized(*strings):
    return [argument for string in strings for argument in (string, c_size_t(len(string)))]


def cshake(symmetric, bits, length, name, customisation, message):
    output = create_string_buffer(length)
    symmetric[f"cshake{bits}"](output, c_size_t(length), *sized(name, customisation, message))
    return output.raw


def left_encode(value):
    count = max(1, (value.bit_length() + 7) // 8)
    return bytes([count]) + value.to_bytes(count, "big")


def first_block(symmetric, bits, name, customisation, message):
    """Section 3.3 on the bare permutation, which the tests of FIPS 202 vouch for."""
    rate = RATES[bits]
    text = left_encode(rate) + b"".join(left_encode(8 * len(s)) + s for s in (name, customisation))
    text += bytes(-len(text) % rate) + message + b"\x04"
    padded = bytearray(text + bytes(-len(text) % rate))
    padded[-1] |= 0x80
    state = (c_uint64 * 25)()
    for start in range(0, len(padded), rate):
        symmetric.KeccakF1600_StateXORBytes(state, bytes(padded[start : start + rate]), 0, rate)
        symmetric.KeccakF1600_StatePermute(state)
    return bytes(state)[:rate]


@pytest.mark.parametrize(
    ("bits", "message_length", "start"),
    [
        (128, 4, "c1c36925b6409a04f1b504fcbca9d82b"),
        (128, 200, "c5221d50e4f822d96a2e8881a961420f"),
        (256, 4, "d008828e2b80ac9d2218ffee1d070c48"),
        (256, 200, "07dc27b11e51fbac75bc7b3c1d983e8b"),
    ],
)
def test_nists_samples(symmetric, bits, message_length, start):
    message = bytes(range(message_length))
    assert cshake(symmetric, bits, 16, b"", b"Email Signature", message).hex() == start


@pytest.mark.parametrize("bits", RATES)
def test_customisations_of_every_length_up_to_two_blocks(symmetric, bits):
    rng, rate = random.Random(bits), RATES[bits]
    for size in range(1, 2 * rate):
        strings = rng.choice([b"", b"KMAC"]), rng.randbytes(size), rng.randbytes(2 * rate - size)
        assert cshake(symmetric, bits, rate, *strings) == first_block(symmetric, bits, *strings)


@pytest.mark.parametrize("bits", RATES)
def test_with_no_strings_it_is_shake(symmetric, bits):
    expected = hashlib.new(f"shake_{bits}", bytes(300)).digest(300)
    assert cshake(symmetric, bits, 300, b"", b"", bytes(300)) == expected


@pytest.mark.parametrize("bits", RATES)
@pytest.mark.parametrize("customisation", [b"", b"domain"])
def test_incremental_through_a_clone(symmetric, bits, customisation):
    message, context, copy = bytes(range(250)), (c_uint64 * 26)(1), (c_uint64 * 26)()
    symmetric[f"cshake{bits}_inc_init"](context, *sized(b"", customisation))
    symmetric[f"cshake{bits}_inc_absorb"](context, *sized(message[:7]))
    symmetric[f"cshake{bits}_inc_ctx_clone"](copy, context)
    symmetric[f"cshake{bits}_inc_ctx_release"](context)
    symmetric[f"cshake{bits}_inc_absorb"](copy, *sized(message[7:]))
    symmetric[f"cshake{bits}_inc_finalize"](copy)
    pieces = [create_string_buffer(5), create_string_buffer(295)]
    for piece in pieces:
        symmetric[f"cshake{bits}_inc_squeeze"](*sized(piece), copy)
    assert b"".join(map(bytes, pieces)) == cshake(symmetric, bits, 300, b"", customisation, message)


@pytest.mark.parametrize("bits", RATES)
@pytest.mark.parametrize("prefix", ["", "pqfarm_2018_"])
def test_the_simple_forms(symmetric, bits, prefix):
    name, length, message = f"{prefix}cshake{bits}_simple", 2 * RATES[bits], bytes(range(200))
    at_once, by_blocks = create_string_buffer(length), create_string_buffer(length)
    symmetric[name](*sized(at_once), 0x1234, *sized(message))
    state = (c_uint64 * 25)(1)
    symmetric[f"{name}_absorb"](state, 0x1234, *sized(message))
    symmetric[f"{name}_squeezeblocks"](by_blocks, c_size_t(2), state)
    expected = cshake(symmetric, bits, length, b"", b"\x34\x12", message)
    assert at_once.raw == by_blocks.raw == expected
