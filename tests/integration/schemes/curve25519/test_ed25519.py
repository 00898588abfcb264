"""Ed25519 against RFC 8032 and the cryptography package."""

import ctypes
import itertools
import random

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tests.integration.schemes.libraries import counted, load

P = 2**255 - 19
L = 2**252 + 27742317777372353535851937790883648493
D = -121665 * pow(121666, -1, P)

# Section 7.1, tests 1 and 3: the private key, the public key, the message and the signature.
RFC_8032 = [
    (
        "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60",
        "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a",
        "",
        "e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e06522490155"
        "5fb8821590a33bacc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b",
    ),
    (
        "c5aa8df43f9f837bedb7442f31dcb7b166d38535076f094b85ce3a2e0b4458f7",
        "fc51cd8e6218a1a38da47ed00230f0580816ed13ba3303ac5deb911548908025",
        "af82",
        "6291d657deec24024827e69c3abe01a30ce548a284743a445e3680d7db5ac3ac"
        "18ff9b538d16f290ae67f760984dc6594a7c15e9716ed28dc027beceea1ec40a",
    ),
]


@pytest.fixture
def dsa():
    return load("ed25519")


def little(number):
    return number.to_bytes(32, "little")


def assert_answers(dsa, seed, pk, message, signature):
    assert dsa.keypair(seed) == [pk, seed + pk]
    assert dsa.sign("", *counted(message), seed + pk) == signature
    assert dsa.open(signature + message, pk) == message


@pytest.mark.parametrize("vector", RFC_8032, ids=["1", "3"])
def test_rfc_8032(dsa, vector):
    assert_answers(dsa, *map(bytes.fromhex, vector))


def test_agrees_with_cryptography_across_the_edges_of_blocks(dsa):
    rng = random.Random(0)
    for length in range(300):
        seed, message = rng.randbytes(32), rng.randbytes(length)
        theirs = Ed25519PrivateKey.from_private_bytes(seed)
        pk = theirs.public_key().public_bytes_raw()
        assert_answers(dsa, seed, pk, message, theirs.sign(message))


def test_a_change_to_any_bit_is_refused(dsa):
    _, pk, message, signature = map(bytes.fromhex, RFC_8032[1])
    whole = pk + signature + message
    for bit in range(8 * len(whole)):
        changed = (int.from_bytes(whole) ^ 1 << bit).to_bytes(len(whole))
        assert dsa.open(changed[32:], changed[:32]) is None


def test_s_must_be_reduced(dsa):
    """Under the neutral point as a key, R = [S]B is a signature of anything."""
    neutral = little(1)
    assert dsa.open(neutral + little(0), neutral) == b""
    for multiple in range(L, 2**256, L):
        assert dsa.open(neutral + little(multiple), neutral) is None


def test_only_canonical_points_decode(dsa):
    decode = dsa.functions["edwards_decode"]
    decode.restype = ctypes.c_bool
    for y, sign in itertools.product([*range(40), *range(P - 40, 2**255)], (0, 1)):
        x_squared = (y * y - 1) * pow(D * y * y + 1, -1, P) % P
        has_x = pow(x_squared, (P - 1) // 2, P) == 1 or (x_squared == 0 and sign == 0)
        point = ctypes.create_string_buffer(128)
        assert decode(point, little(y | sign << 255)) == (y < P and has_x)


def test_scalar_arithmetic_at_its_edges(dsa):
    result = ctypes.create_string_buffer(32)
    for a, b, c in itertools.product([0, 1, L - 1, L, L + 1, 2**252, 2**256 - 1], repeat=3):
        dsa.functions.scalar_multiply_add(result, little(a), little(b), little(c))
        assert result.raw == little((a * b + c) % L)
