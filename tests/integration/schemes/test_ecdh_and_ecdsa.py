"""The references of ECDH and ECDSA, against the cryptography package."""

import hashlib

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.integration.schemes.libraries import counted, load

CURVES = {"p256": (ec.SECP256R1(), hashes.SHA256()), "secp256k1": (ec.SECP256K1(), hashes.SHA512())}

pytestmark = pytest.mark.parametrize("name", CURVES)


def as_bytes(*numbers):
    return b"".join(number.to_bytes(32, "big") for number in numbers)


def keys(name):
    curve = CURVES[name][0]
    drawn = [int.from_bytes(hashlib.sha256(bytes([n])).digest(), "big") for n in range(12)]
    for number in (1, 2, 2**255, curve.group_order - 1, *drawn):
        key = ec.derive_private_key(number, curve)
        point = key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        yield key, point, as_bytes(number)


def test_keys_and_shared_secrets_are_the_packages(name):
    library = load(f"{name}-ecdh")
    *others, (peer, peers_point, _) = keys(name)
    out_of_range = bytes(32), as_bytes(CURVES[name][0].group_order)
    for key, point, scalar in others:
        assert library.keypair(*out_of_range, scalar) == [point, scalar]
        shared = key.exchange(ec.ECDH(), peer.public_key())
        assert library.outputs("crypto_kem_dec", [32], peers_point, scalar) == [shared]
    for spoilt in (b"\x02" + point[1:], point[:-1] + bytes([point[-1] ^ 1]), b"\x04" + bytes(64)):
        assert library.outputs("crypto_kem_dec", [32], spoilt, scalar) is None


def test_signatures_pass_both_ways_and_only_in_range(name):
    library, (curve, digest) = load(f"{name}-ecdsa"), CURVES[name]
    for length, (key, point, scalar) in enumerate(keys(name)):
        message = bytes(range(10 * length))
        ours = library.sign("", *counted(message), scalar, draws=[as_bytes(7 + length)])
        halves = (int.from_bytes(half, "big") for half in (ours[:32], ours[32:]))
        key.public_key().verify(utils.encode_dss_signature(*halves), message, ec.ECDSA(digest))
        r, s = utils.decode_dss_signature(key.sign(message, ec.ECDSA(digest)))
        order = curve.group_order
        cases = {
            (r, s): True,
            (r, order - s): True,
            (r, s ^ 1): False,
            (0, 0): False,
            (order, order): False,
        }
        for pair, valid in cases.items():
            assert library.verify("", as_bytes(*pair), *counted(message), point) == valid
