"""What an ACVP test of ML-KEM, ML-DSA or SLH-DSA asks of an implementation."""

import hashlib
from collections.abc import Callable

from pqfarm.model.errors import BadInput
from pqfarm.model.operations import Operation
from pqfarm.model.vectors import MAX_MESSAGE_BYTES, Interface, SingleCall
from pqfarm.vectors.acvp import AcvpTest

_MAX_CONTEXT_BYTES = 255
_MAX_RANDOM_BYTES = 256
_HASH_OID_STEM = bytes.fromhex("06096086480165030402")
"""2.16.840.1.101.3.4.2 in DER, less the last arc."""
_PRE_HASHES: dict[str, tuple[int, Callable[[bytes], bytes]]] = {
    "SHA2-256": (1, lambda data: hashlib.sha256(data).digest()),
    "SHA2-384": (2, lambda data: hashlib.sha384(data).digest()),
    "SHA2-512": (3, lambda data: hashlib.sha512(data).digest()),
    "SHA2-224": (4, lambda data: hashlib.sha224(data).digest()),
    "SHA2-512/224": (5, lambda data: hashlib.new("sha512_224", data).digest()),
    "SHA2-512/256": (6, lambda data: hashlib.new("sha512_256", data).digest()),
    "SHA3-224": (7, lambda data: hashlib.sha3_224(data).digest()),
    "SHA3-256": (8, lambda data: hashlib.sha3_256(data).digest()),
    "SHA3-384": (9, lambda data: hashlib.sha3_384(data).digest()),
    "SHA3-512": (10, lambda data: hashlib.sha3_512(data).digest()),
    "SHAKE-128": (11, lambda data: hashlib.shake_128(data).digest(32)),
    "SHAKE-256": (12, lambda data: hashlib.shake_256(data).digest(64)),
}
_KEY_SEEDS = {"ML-KEM": ("d", "z"), "ML-DSA": ("seed",), "SLH-DSA": ("skSeed", "skPrf", "pkSeed")}
_KEY_SEED_BYTES = {"ML-KEM": 64, "ML-DSA": 32}


def parameter_set(test: AcvpTest) -> str:
    """As a scheme's id."""
    if (algorithm := test.word("algorithm")) not in _KEY_SEEDS:
        raise BadInput(f"{test.file} tests {algorithm[:40]!r}, not one of {', '.join(_KEY_SEEDS)}.")
    return test.word("parameterSet").lower()


def as_call(test: AcvpTest) -> SingleCall:
    readers = {"keyGen": _keys, "encapDecap": _kem, "sigGen": _signing, "sigVer": _verifying}
    if (mode := test.word("mode")) not in readers:
        raise test.broken(f"the mode {mode[:40]!r} is not one of {', '.join(readers)}")
    return readers[mode](test)


def _keys(test: AcvpTest) -> SingleCall:
    algorithm = test.word("algorithm")
    public, secret = ("ek", "dk") if algorithm == "ML-KEM" else ("pk", "sk")
    return SingleCall(
        label=test.label,
        operation=Operation.KEYPAIR,
        randomness=_randomness(test, *_KEY_SEEDS[algorithm]),
        outputs={"pk": test.octets(public), "sk": test.octets(secret)},
    )


def _kem(test: AcvpTest) -> SingleCall:
    function = test.word("function")
    encapsulates = function.startswith("encapsulation")
    key, key_seed = ({"pk": test.octets("ek")}, None) if encapsulates else _secret_key(test, "dk")
    call = SingleCall(
        label=test.label,
        operation=Operation.ENCAPS if encapsulates else Operation.DECAPS,
        inputs=key,
        key_seed=key_seed,
    )
    rest: dict[str, object]
    match function:
        case "encapsulation":
            outputs = {"ct": test.octets("c"), "ss": test.octets("k")}
            rest = {"randomness": _randomness(test, "m"), "outputs": outputs}
        case "decapsulation":
            inputs = call.inputs | {"ct": test.octets("c")}
            rest = {"inputs": inputs, "outputs": {"ss": test.octets("k")}}
        case "encapsulationKeyCheck" | "decapsulationKeyCheck":
            rest = {"valid": test.flag("testPassed")}
        case _:
            raise test.broken(f"the function {function[:40]!r} is unknown")
    return call.model_copy(update=rest)


def _signing(test: AcvpTest) -> SingleCall:
    interface, signed = _what_is_signed(test)
    key, key_seed = _secret_key(test, "sk")
    is_lattice = test.word("algorithm") == "ML-DSA"
    if not test.flag("deterministic"):
        randomness = _randomness(test, "rnd" if is_lattice else "additionalRandomness")
    elif is_lattice:
        randomness = bytes(32)
    else:
        # PK.seed, the third quarter of the key (FIPS 205, algorithm 19, line 2).
        secret_key = test.octets("sk")
        quarter = min(len(secret_key) // 4, _MAX_RANDOM_BYTES)
        randomness = secret_key[2 * quarter : 3 * quarter]
    return SingleCall(
        label=test.label,
        operation=Operation.SIGN,
        interface=interface,
        inputs=key | signed,
        key_seed=key_seed,
        randomness=randomness,
        outputs={"signature": test.octets("signature")},
    )


def _verifying(test: AcvpTest) -> SingleCall:
    interface, signed = _what_is_signed(test)
    return SingleCall(
        label=test.label,
        operation=Operation.VERIFY,
        interface=interface,
        inputs={"pk": test.octets("pk"), "signature": test.octets("signature"), **signed},
        valid=test.flag("testPassed"),
    )


def _secret_key(test: AcvpTest, name: str) -> tuple[dict[str, bytes], bytes | None]:
    """The key as an input, or else its seed."""
    match test.word("keyFormat", default="expanded"):
        case "expanded":
            return {"sk": test.octets(name)}, None
        case "seed":
            # ML-KEM's specification has d and z joined as `seed`. NIST's server sends them apart.
            parts = ("seed",) if test.has("seed") else _KEY_SEEDS[test.word("algorithm")]
            seed, length = _randomness(test, *parts), _KEY_SEED_BYTES.get(test.word("algorithm"))
            if length and len(seed) != length:
                raise test.broken(f"the key's seed has {len(seed)} bytes, and should have {length}")
            return {}, seed
        case other:
            raise test.broken(f"the keyFormat {other[:40]!r} is neither expanded nor seed")


def _what_is_signed(test: AcvpTest) -> tuple[Interface, dict[str, bytes]]:
    if test.flag("externalMu", default=False):
        return Interface.MU, {"msg": test.octets("mu")}
    message = test.octets("message")
    if len(message) > MAX_MESSAGE_BYTES:
        raise test.broken(f"`message` is past the limit of {MAX_MESSAGE_BYTES:,} bytes")
    # Releases that do not name an interface test only the internal one.
    if test.word("signatureInterface", default="internal") == "internal":
        return Interface.INTERNAL, {"msg": message, "prefix": b""}
    context = test.octets("context", default="")
    if len(context) > _MAX_CONTEXT_BYTES:
        raise test.broken(f"`context` is longer than {_MAX_CONTEXT_BYTES} bytes")
    if test.word("preHash", default="pure") != "preHash":
        return Interface.EXTERNAL, {"msg": message, "context": context}
    if (name := test.word("hashAlg")) not in _PRE_HASHES:
        raise test.broken(f"the hash {name[:40]!r} is unknown")
    # FIPS 204, algorithm 4, and FIPS 205, algorithm 23.
    arc, digest = _PRE_HASHES[name]
    prefix = bytes([1, len(context)]) + context + _HASH_OID_STEM + bytes([arc])
    return Interface.INTERNAL, {"msg": digest(message), "prefix": prefix}


def _randomness(test: AcvpTest, *keys: str) -> bytes:
    randomness = b"".join(map(test.octets, keys))
    if len(randomness) > _MAX_RANDOM_BYTES:
        raise test.broken(f"`{keys[0]}` is longer than any seed")
    return randomness
