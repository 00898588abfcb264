"""The ML-KEM reference against published answers and the definitions of FIPS 203."""

import ctypes
import hashlib
import random
from pathlib import Path

import pytest

from tests.integration.schemes.acvp_cases import acvp_cases
from tests.integration.schemes.libraries import Library, load

Q = 3329
MESSAGE = bytes(32)


@pytest.fixture(params=["ml-kem-512", "ml-kem-768", "ml-kem-1024"])
def kem(request):
    return load(request.param)


def exchange_cases(kem, function):
    return acvp_cases("ML-KEM-encapDecap-FIPS203", kem.scheme.name, function)


def test_acvp_key_generation(kem):
    for case in acvp_cases("ML-KEM-keyGen-FIPS203", kem.scheme.name):
        assert kem.keypair(case.d + case.z) == [case.ek, case.dk]


def test_acvp_encapsulation(kem):
    for case in exchange_cases(kem, "encapsulation"):
        assert kem.encaps(case.ek, case.m) == [case.c, case.k]


def test_acvp_decapsulation(kem):
    for case in exchange_cases(kem, "decapsulation"):
        assert kem.decaps(case.c, case.dk) == case.k


def test_acvp_modulus_check(kem):
    for case in exchange_cases(kem, "encapsulationKeyCheck"):
        assert bool(kem.encaps(case.ek, MESSAGE)) == case.testPassed


def test_acvp_hash_check(kem):
    for case in exchange_cases(kem, "decapsulationKeyCheck"):
        assert bool(kem.decaps(bytes(kem.sizes.ciphertext), case.dk)) == case.testPassed


def test_modulus_check_sees_every_coefficient_and_draws_the_line_at_q(kem):
    size = kem.sizes.public_key
    shifts = range(0, 8 * (size - 32), 12)
    largest = sum((Q - 1) << shift for shift in shifts)
    assert kem.encaps(largest.to_bytes(size, "little"), MESSAGE)
    for shift in shifts:
        assert kem.encaps((largest + (1 << shift)).to_bytes(size, "little"), MESSAGE) is None


def test_a_change_to_any_ciphertext_byte_gives_the_rejection_key(kem):
    rng = random.Random(0)
    ek, dk = kem.keypair(rng.randbytes(64))
    ciphertext, _ = kem.encaps(ek, rng.randbytes(32))
    for index, byte in enumerate(ciphertext):
        altered = ciphertext[:index] + bytes([byte ^ 1]) + ciphertext[index + 1 :]
        assert kem.decaps(altered, dk) == hashlib.shake_256(dk[-32:] + altered).digest(32)


def test_failed_randomness_is_reported(kem):
    ek, _ = kem.keypair(bytes(64))
    assert kem.keypair() is None
    assert kem.encaps(ek) is None


def test_a_refused_key_leaves_the_outputs_as_they_were(kem):
    sizes = kem.sizes
    ciphertext, key = map(ctypes.create_string_buffer, (sizes.ciphertext, sizes.shared_secret))
    assert not kem.call(
        "crypto_kem_enc", ciphertext, key, b"\xff" * sizes.public_key, draws=[MESSAGE]
    )
    assert not kem.call("crypto_kem_dec", key, ciphertext, bytes(sizes.secret_key))
    assert not any(ciphertext.raw + key.raw)


def test_division_free_arithmetic_is_exact_on_every_input():
    functions = Library("ml-kem-768", Path(__file__).with_name("inline_arithmetic.c")).functions
    for a in range(-(2**15), 2**15):
        assert functions.call_barrett_reduce(a) == a % Q
    for d in range(1, 12):
        for x in range(Q):
            assert functions.call_compress(x, d) == (2 * x * 2**d + Q) // (2 * Q) % 2**d
