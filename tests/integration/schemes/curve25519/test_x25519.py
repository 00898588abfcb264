"""X25519 against RFC 7748 and the cryptography package, and the hybrid against its halves."""

import ctypes
import itertools
import operator
import random

import pytest
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from tests.integration.schemes.libraries import load

P = 2**255 - 19
# Where carries go furthest, which random elements never reach.
EDGES = [
    (centre + offset) % 2**256
    for centre in (0, 2**32, 2**224, P, 2 * P)
    for offset in (-39, -38, -19, -1, 0, 1, 18, 19, 37)
]


@pytest.fixture
def kem():
    return load("x25519")


def little(number):
    return number.to_bytes(32, "little")


def field_result(kem, operation, *operands):
    element, encoded = ctypes.create_string_buffer(32), ctypes.create_string_buffer(32)
    kem.functions[f"f25519_{operation}"](element, *operands)
    kem.functions.f25519_encode(encoded, element)
    return int.from_bytes(encoded.raw, "little")


def test_field_arithmetic_at_its_edges(kem):
    operations = {"add": operator.add, "subtract": operator.sub, "multiply": operator.mul}
    for a, b, name in itertools.product(EDGES, EDGES, operations):
        assert field_result(kem, name, little(a), little(b)) == operations[name](a, b) % P
    for a in EDGES:
        assert field_result(kem, "scale", little(a), 2**24 - 1) == a * (2**24 - 1) % P
        assert field_result(kem, "invert", little(a)) == pow(a, P - 2, P)


def test_rfc_7748_iterations(kem):
    """Section 5.2."""
    k = u = little(9)
    for _ in range(1000):
        k, u = kem.decaps(u, k), k
    assert k.hex() == "684cf59ba83309552800ef566f2f4d3c1c3887c49360e3875f2eb94d99532c51"


def test_rfc_7748_exchange(kem):
    """Section 6.1, with Bob's public key for the ciphertext."""
    alice = bytes.fromhex("77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a")
    bob = bytes.fromhex("5dab087e624a8a4b79e17f8b83800ee66f3bb1292618b6fd1c2f8b27ff88e0eb")
    pk, sk = kem.keypair(alice)
    ciphertext, secret = kem.encaps(pk, bob)
    assert pk.hex() == "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a"
    assert ciphertext.hex() == "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f"
    assert secret.hex() == "4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742"
    assert kem.decaps(ciphertext, sk) == secret


def test_agrees_with_cryptography_on_any_point(kem):
    rng, refusals = random.Random(0), 0
    for point in [*map(little, EDGES), *(rng.randbytes(32) for _ in range(200))]:
        sk = rng.randbytes(32)
        theirs = X25519PrivateKey.from_private_bytes(sk)
        try:
            expected = theirs.exchange(X25519PublicKey.from_public_bytes(point))
        except ValueError:
            expected, refusals = None, refusals + 1
        assert kem.decaps(point, sk) == expected
    assert refusals >= 5


def joined(first, second):
    return [a + b for a, b in zip(first, second, strict=True)]


def test_the_hybrid_is_ml_kem_and_then_x25519(kem):
    hybrid, ml_kem, rng = load("x25519-ml-kem-768"), load("ml-kem-768"), random.Random(0)
    for _ in range(20):
        d_z, x, m, y = (rng.randbytes(size) for size in (64, 32, 32, 32))
        pk, sk = hybrid.keypair(d_z, x)
        assert [pk, sk] == joined(ml_kem.keypair(d_z), kem.keypair(x))
        ciphertext, secret = hybrid.encaps(pk, m, y)
        assert [ciphertext, secret] == joined(ml_kem.encaps(pk[:-32], m), kem.encaps(pk[-32:], y))
        assert hybrid.decaps(ciphertext, sk) == secret


def test_the_hybrid_fails_if_either_half_does():
    hybrid, seed = load("x25519-ml-kem-768"), bytes(range(32))
    pk, sk = hybrid.keypair(seed + seed, seed)
    ciphertext, _ = hybrid.encaps(pk, seed, seed)
    assert hybrid.encaps(b"\xff\xff" + pk[2:], seed, seed) is None
    assert hybrid.encaps(pk[:-32] + bytes(32), seed, seed) is None
    assert hybrid.decaps(ciphertext, sk[:1200] + bytes(32) + sk[1232:]) is None
    assert hybrid.decaps(ciphertext[:-32] + bytes(32), sk) is None
