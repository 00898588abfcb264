import random
from ctypes import addressof, c_uint64, create_string_buffer
from pathlib import Path

import pytest


@pytest.mark.skipif("avx2" not in Path("/proc/cpuinfo").read_text(), reason="needs AVX2")
def test_each_quarter_is_permuted_as_one_state_is(symmetric):
    rng, memory = random.Random(0), create_string_buffer(832)
    vectors = (c_uint64 * 100).from_buffer(memory, -addressof(memory) % 32)
    vectors[:] = [rng.getrandbits(64) for _ in vectors]
    states = [(c_uint64 * 25)(*vectors[quarter::4]) for quarter in range(4)]
    symmetric.KeccakP1600times4_PermuteAll_24rounds(vectors)
    for quarter, state in enumerate(states):
        symmetric.KeccakF1600_StatePermute(state)
        assert vectors[quarter::4] == state[:]
