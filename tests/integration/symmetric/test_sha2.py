"""SHA-2, in one call and incrementally, against NIST's examples and against hashlib."""

import hashlib
import random
from ctypes import c_size_t, create_string_buffer

import pytest

BLOCKS = {"sha224": 64, "sha256": 64, "sha384": 128, "sha512": 128}


def one_call(symmetric, name, message):
    digest = create_string_buffer(b"\xaa" * 80, 80)
    symmetric[name](digest, message, c_size_t(len(message)))
    length = int(name[3:]) // 8
    assert digest.raw[length:] == b"\xaa" * (80 - length)
    return digest.raw[:length]


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("sha224", "23097d223405d8228642a477bda255b3"),
        ("sha256", "ba7816bf8f01cfea414140de5dae2223"),
        ("sha384", "cb00753f45a35e8bb5a03d699ac65007"),
        ("sha512", "ddaf35a193617abacc417349ae204131"),
    ],
)
def test_nists_example(symmetric, name, start):
    assert one_call(symmetric, name, b"abc")[:16].hex() == start


@pytest.mark.parametrize("name", BLOCKS)
def test_one_call_at_every_length_up_to_three_blocks(symmetric, name):
    rng = random.Random(name)
    for size in range(3 * BLOCKS[name] + 2):
        message = rng.randbytes(size)
        assert one_call(symmetric, name, message) == hashlib.new(name, message).digest()


@pytest.mark.parametrize("name", BLOCKS)
def test_incremental_through_a_clone(symmetric, name):
    rng, block = random.Random(name), BLOCKS[name]
    for size in range(2 * block + 2):
        context, copy = (create_string_buffer(b"\xaa" * 72) for _ in range(2))
        symmetric[f"{name}_inc_init"](context)
        pieces = [rng.randbytes(block * rng.randrange(3)) for _ in range(2)]
        for piece in pieces:
            symmetric[f"{name}_inc_blocks"](context, piece, c_size_t(len(piece) // block))
        symmetric[f"{name}_inc_ctx_clone"](copy, context)
        symmetric[f"{name}_inc_ctx_release"](context)
        rest, digest = rng.randbytes(size), create_string_buffer(int(name[3:]) // 8)
        symmetric[f"{name}_inc_finalize"](digest, copy, rest, c_size_t(size))
        assert digest.raw == hashlib.new(name, b"".join(pieces) + rest).digest()


def test_a_context_is_the_hash_value_and_the_count_in_big_endian(symmetric):
    padded = b"abc\x80".ljust(63, b"\0") + b"\x18"
    context = create_string_buffer(40)
    symmetric.sha256_inc_init(context)
    symmetric.sha256_inc_blocks(context, padded, c_size_t(1))
    assert context.raw == hashlib.sha256(b"abc").digest() + (64).to_bytes(8, "big")
