"""ML-KEM, ML-DSA and the classical baselines, from the cryptography package.

A program that uses the package loads a secret key once and keeps it. So does this: expanding a
seed at each call would add a whole key generation to the time.
"""

import os
from collections.abc import Callable
from typing import Any

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric import ed25519, mldsa, mlkem, x25519
from p256 import P256PrivateKey, P256PublicKey

Random = Callable[[int], bytes]

NAME = os.environ["PQFARM_SCHEME"]
SCHEMES: dict[str, tuple[Any, Any, int]] = {
    "ml-kem-768": (mlkem.MLKEM768PrivateKey, mlkem.MLKEM768PublicKey, 0),
    "ml-kem-1024": (mlkem.MLKEM1024PrivateKey, mlkem.MLKEM1024PublicKey, 0),
    "ml-dsa-44": (mldsa.MLDSA44PrivateKey, mldsa.MLDSA44PublicKey, 2420),
    "ml-dsa-65": (mldsa.MLDSA65PrivateKey, mldsa.MLDSA65PublicKey, 3309),
    "ml-dsa-87": (mldsa.MLDSA87PrivateKey, mldsa.MLDSA87PublicKey, 4627),
    "x25519": (x25519.X25519PrivateKey, x25519.X25519PublicKey, 0),
    "ed25519": (ed25519.Ed25519PrivateKey, ed25519.Ed25519PublicKey, 64),
    "p256-ecdh": (P256PrivateKey, P256PublicKey, 0),
    "p256-ecdsa": (P256PrivateKey, P256PublicKey, 64),
}
PRIVATE, PUBLIC, SIGNATURE_BYTES = SCHEMES[NAME]
IS_LATTICE = NAME.startswith("ml-")


def loaded(secret_key: bytes) -> Any:
    load = PRIVATE.from_seed_bytes if IS_LATTICE else PRIVATE.from_private_bytes
    return load(secret_key)


def keypair(_: Random) -> tuple[bytes, bytes]:
    key = PRIVATE.generate()
    return key.public_key().public_bytes_raw(), key.private_bytes_raw()


def encaps(public_key: bytes, _: Random) -> tuple[bytes, bytes] | None:
    try:
        peer = PUBLIC.from_public_bytes(public_key)
        if IS_LATTICE:
            shared_secret, ciphertext = peer.encapsulate()
            return ciphertext, shared_secret
        ephemeral = PRIVATE.generate()
        return ephemeral.public_key().public_bytes_raw(), ephemeral.exchange(peer)
    except ValueError:
        return None


def decaps(secret_key: bytes, ciphertext: bytes) -> bytes | None:
    key = loaded(secret_key)
    try:
        if IS_LATTICE:
            return key.decapsulate(ciphertext)
        return key.exchange(PUBLIC.from_public_bytes(ciphertext))
    except ValueError:
        return None


def sign(secret_key: bytes, message: bytes, _: Random) -> bytes:
    return loaded(secret_key).sign(message) + message


def verify(public_key: bytes, signed: bytes) -> bytes | None:
    signature, message = signed[:SIGNATURE_BYTES], signed[SIGNATURE_BYTES:]
    try:
        PUBLIC.from_public_bytes(public_key).verify(signature, message)
    except (InvalidSignature, ValueError):
        return None
    return message
