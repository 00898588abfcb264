"""SHA-3 and SHAKE, in every form, against NIST's vectors and against hashlib."""

import hashlib
import random
from ctypes import c_size_t, c_uint64, create_string_buffer
from itertools import pairwise

import pytest

from tests.support.shared_data import acvp_groups

RATES = {"shake128": 168, "shake256": 136, "sha3_256": 136, "sha3_384": 104, "sha3_512": 72}
SHAKES = ["shake128", "shake256"]


def expected(name, message, length):
    if name in SHAKES:
        return hashlib.new(name.replace("shake", "shake_"), message).digest(length)
    return hashlib.new(name, message).digest()


def output_length(name, rng):
    return rng.randrange(4 * RATES[name]) if name in SHAKES else int(name[-3:]) // 8


def one_call(symmetric, name, message, length):
    output = create_string_buffer(length)
    lengths = [c_size_t(length)] if name in SHAKES else []
    symmetric[name](output, *lengths, message, c_size_t(len(message)))
    return output.raw


def random_spans(length, rng):
    return pairwise([0, *sorted(rng.randint(0, length) for _ in range(4)), length])


def moved(symmetric, prefix, context):
    """Clones a context, then releases and spoils the original."""
    copy = type(context)()
    symmetric[f"{prefix}_ctx_clone"](copy, context)
    symmetric[f"{prefix}_ctx_release"](context)
    context[:] = [1] * len(context)
    return copy


@pytest.mark.parametrize("name", RATES)
def test_one_call_at_every_length_up_to_three_blocks(symmetric, name):
    rng = random.Random(name)
    for size in range(3 * RATES[name] + 2):
        message, length = rng.randbytes(size), output_length(name, rng)
        assert one_call(symmetric, name, message, length) == expected(name, message, length)


@pytest.mark.parametrize("name", RATES)
def test_incremental_on_random_splits(symmetric, name):
    rng = random.Random(name)
    for size in range(3 * RATES[name] + 2):
        message, length = rng.randbytes(size), output_length(name, rng)
        context = (c_uint64 * 26)(*range(26))
        symmetric[f"{name}_inc_init"](context)
        for start, end in random_spans(size, rng):
            symmetric[f"{name}_inc_absorb"](context, message[start:end], c_size_t(end - start))
            context = moved(symmetric, f"{name}_inc", context)
        if name in SHAKES:
            symmetric[f"{name}_inc_finalize"](context)
            output = b""
            for start, end in random_spans(length, rng):
                piece = create_string_buffer(end - start)
                symmetric[f"{name}_inc_squeeze"](piece, c_size_t(end - start), context)
                context = moved(symmetric, f"{name}_inc", context)
                output += piece.raw
        else:
            digest = create_string_buffer(length)
            symmetric[f"{name}_inc_finalize"](digest, context)
            output = digest.raw
        assert output == expected(name, message, length)


@pytest.mark.parametrize("name", SHAKES)
def test_by_blocks(symmetric, name):
    rng, rate = random.Random(name), RATES[name]
    for size in range(2 * rate + 2):
        message, output = rng.randbytes(size), b""
        context = (c_uint64 * 25)(*range(25))
        symmetric[f"{name}_absorb"](context, message, c_size_t(size))
        for blocks in (1, 0, 3):
            piece = create_string_buffer(blocks * rate)
            symmetric[f"{name}_squeezeblocks"](piece, c_size_t(blocks), context)
            context = moved(symmetric, name, context)
            output += piece.raw
        assert output == expected(name, message, 4 * rate)


def test_output_may_overwrite_input(symmetric):
    message = random.Random(0).randbytes(400)
    buffer = create_string_buffer(message, 400)
    symmetric.shake256(buffer, c_size_t(400), buffer, c_size_t(400))
    assert buffer.raw == expected("shake256", message, 400)


@pytest.mark.parametrize(
    ("name", "algorithm", "whole_byte_cases"),
    [
        ("sha3_256", "SHA3-256-2.0", 151),
        ("sha3_512", "SHA3-512-2.0", 86),
        ("shake128", "SHAKE-128-FIPS202", 269),
        ("shake256", "SHAKE-256-FIPS202", 41),
    ],
)
def test_acvp_messages(symmetric, name, algorithm, whole_byte_cases):
    cases = [
        case
        for group in acvp_groups(algorithm)
        for case in group["tests"]
        if group["testType"] == "AFT" and case["len"] % 8 == case.get("outLen", 0) % 8 == 0
    ]
    assert len(cases) == whole_byte_cases
    for case in cases:
        message, digest = bytes.fromhex(case["msg"])[: case["len"] // 8], bytes.fromhex(case["md"])
        assert one_call(symmetric, name, message, len(digest)) == digest, case["tcId"]


@pytest.mark.parametrize("bits", [256, 512])
def test_acvp_monte_carlo(symmetric, bits):
    (group,) = (g for g in acvp_groups(f"SHA3-{bits}-2.0") if g["testType"] == "MCT")
    (case,) = group["tests"]
    function, length = symmetric[f"sha3_{bits}"], c_size_t(bits // 8)
    digest = create_string_buffer(bytes.fromhex(case["msg"]), bits // 8)
    assert len(case["resultsArray"]) == 100
    for checkpoint in case["resultsArray"]:
        for _ in range(1000):
            function(digest, digest, length)
        assert digest.raw == bytes.fromhex(checkpoint["md"])
