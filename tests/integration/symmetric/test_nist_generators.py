"""What a NIST package gets from rng.h."""

import random
from ctypes import c_size_t, c_uint64, create_string_buffer

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

# The first bytes of record 0's seed, in every .rsp file that NIST's programs make.
FIRST_SEED = bytes.fromhex("061550234D158C5EC95595FE04EF7A25767F2E24CC2BC479")
BAD_LIMIT, BAD_OUTPUT, BAD_LENGTH = -1, -2, -3


def draw(symmetric):
    output = create_string_buffer(48)
    assert symmetric.pqfarm_randombytes64(output, c_uint64(48)) == 0
    return output.raw


def test_randombytes_init_starts_nists_generator(symmetric):
    symmetric.randombytes_init(bytes(range(48)), None, 256)
    assert draw(symmetric).startswith(FIRST_SEED)
    symmetric.randombytes_init(bytes(i ^ 0x55 for i in range(48)), b"\x55" * 48, 256)
    assert draw(symmetric).startswith(FIRST_SEED)


def test_the_seed_expander_is_one_stream_however_it_is_cut(symmetric):
    rng, limit = random.Random(0), 0xFEDCBA98
    seed, diversifier, state = rng.randbytes(32), rng.randbytes(8), (c_uint64 * 10)(*range(10))
    assert symmetric.seedexpander_init(state, seed, diversifier, c_size_t(limit)) == 0
    stream = b""
    for _ in range(300):
        piece = create_string_buffer(rng.randrange(50))
        assert symmetric.seedexpander(state, piece, c_size_t(len(piece))) == 0
        stream += piece.raw
    counter = modes.CTR(diversifier + limit.to_bytes(4, "big") + bytes(4))
    assert stream == Cipher(algorithms.AES(seed), counter).encryptor().update(bytes(len(stream)))


def test_the_seed_expander_refuses_what_nists_does(symmetric):
    state, output = (c_uint64 * 10)(), create_string_buffer(20)
    assert symmetric.seedexpander_init(state, bytes(32), bytes(8), c_size_t(2**32)) == BAD_LIMIT
    assert symmetric.seedexpander_init(state, bytes(32), bytes(8), c_size_t(20)) == 0
    assert symmetric.seedexpander(state, None, c_size_t(1)) == BAD_OUTPUT
    assert symmetric.seedexpander(state, output, c_size_t(20)) == BAD_LENGTH
    assert symmetric.seedexpander(state, output, c_size_t(19)) == 0
    assert symmetric.seedexpander(state, output, c_size_t(1)) == BAD_LENGTH
