"""Both forms of AES, against FIPS 197's examples and against `cryptography`."""

import random
from ctypes import c_size_t, c_uint32, create_string_buffer

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

pytestmark = [
    pytest.mark.parametrize("bits", [128, 192, 256]),
    pytest.mark.parametrize("form", ["", "_publicinputs"]),
]
GUARD = b"\xaa" * 32


def expected(key, mode, text):
    return Cipher(algorithms.AES(key), mode).encryptor().update(text)


def expanded(symmetric, form, mode, key):
    words = (4 if form else 8) * (len(key) // 4 + 7)
    context = (c_uint32 * (words + 1))()
    symmetric[f"aes{8 * len(key)}_{mode}_keyexp{form}"](context, key)
    assert context[words] == 0
    return context


def test_appendix_c(symmetric, bits, form):
    answers = {
        128: "69c4e0d86a7b0430d8cdb78070b4c55a",
        192: "dda97ca4864cdfe06eaf70a0ec0d7191",
        256: "8ea2b7ca516745bfeafc49904b496089",
    }
    context = expanded(symmetric, form, "ecb", bytes(range(bits // 8)))
    block = create_string_buffer(bytes(range(0, 256, 0x11)), 16)
    symmetric[f"aes{bits}_ecb{form}"](block, block, c_size_t(1), context)
    assert block.raw.hex() == answers[bits]


def test_ecb_on_odd_and_even_numbers_of_blocks(symmetric, bits, form):
    rng = random.Random(bits)
    for blocks in range(40):
        key, text = rng.randbytes(bits // 8), rng.randbytes(16 * blocks)
        output = create_string_buffer(bytes(len(text)) + GUARD, len(text) + len(GUARD))
        context = expanded(symmetric, form, "ecb", key)
        symmetric[f"aes{bits}_ecb{form}"](output, text, c_size_t(blocks), context)
        assert output.raw == expected(key, modes.ECB(), text) + GUARD


def test_ctr_at_every_short_length_and_past_a_carry(symmetric, bits, form):
    rng = random.Random(bits)
    for length in [*range(70), 16 * 256 + 21]:
        key, nonce = rng.randbytes(bits // 8), rng.randbytes(12)
        output = create_string_buffer(bytes(length) + GUARD, length + len(GUARD))
        context = expanded(symmetric, form, "ctr", key)
        symmetric[f"aes{bits}_ctr{form}"](output, c_size_t(length), nonce, context)
        symmetric[f"aes{bits}_ctx_release{form}"](context)
        assert output.raw == expected(key, modes.CTR(nonce + bytes(4)), bytes(length)) + GUARD
