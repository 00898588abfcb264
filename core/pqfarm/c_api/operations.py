"""Writes the three operations of a scheme with whichever functions a library offers."""

from collections.abc import Mapping

from pqfarm.c_api.styles import ArgumentRole, Offer
from pqfarm.model.operations import ApiCall, Operation, OptionalCall

# For each key of [api], the best function first.
_WAYS: dict[str, tuple[ApiCall, ...]] = {
    "keypair": (Operation.KEYPAIR, OptionalCall.KEYPAIR_FROM_SEED),
    "encaps": (Operation.ENCAPS, OptionalCall.ENCAPS_FROM_SEED),
    "decaps": (Operation.DECAPS,),
    "sign": (Operation.SIGN, OptionalCall.SIGN_ATTACHED_IN_CONTEXT),
    "open": (Operation.VERIFY, OptionalCall.OPEN_IN_CONTEXT),
    "sign_detached": (
        OptionalCall.SIGN_DETACHED,
        OptionalCall.SIGN_IN_CONTEXT,
        OptionalCall.SIGN_INTERNAL,
    ),
    "verify_detached": (
        OptionalCall.VERIFY_DETACHED,
        OptionalCall.VERIFY_IN_CONTEXT,
        OptionalCall.VERIFY_INTERNAL,
    ),
}
KEYS = {
    Operation.KEYPAIR: ("keypair",),
    Operation.ENCAPS: ("encaps",),
    Operation.DECAPS: ("decaps",),
    Operation.SIGN: ("sign", "sign_detached"),
    Operation.VERIFY: ("open", "verify_detached"),
}
"""Those of [api] that can state each operation."""
_EXAMPLES = {
    Operation.KEYPAIR: 'keypair = "FUNCTION(pk, sk)"',
    Operation.ENCAPS: 'encaps = "FUNCTION(ct, ss, pk)"',
    Operation.DECAPS: 'decaps = "FUNCTION(ss, ct, sk)"',
    Operation.SIGN: 'sign_detached = "FUNCTION(sig, siglen, m, mlen, sk)"',
    Operation.VERIFY: 'verify_detached = "FUNCTION(sig, siglen, m, mlen, pk)"',
}
VARIABLES = {
    ArgumentRole.PK: ("pk", "CRYPTO_PUBLICKEYBYTES"),
    ArgumentRole.SK: ("sk", "CRYPTO_SECRETKEYBYTES"),
    ArgumentRole.CT: ("ct", "CRYPTO_CIPHERTEXTBYTES"),
    ArgumentRole.SS: ("ss", "CRYPTO_BYTES"),
    ArgumentRole.MESSAGE: ("m", "mlen"),
    ArgumentRole.CONTEXT: ("ctx", "ctxlen"),
    # FIPS 204, algorithm 2: a zero for "not pre-hashed", and the length of an empty context.
    ArgumentRole.PREFIX: ("(const uint8_t[2]){0, 0}", "2"),
    ArgumentRole.EXTERNAL_MU: ("0", ""),
}
_ML_KEM_KEYS, _ML_DSA_KEYS = (800, 1184, 1568), (1312, 1952, 2592)


def best_offer(operation: Operation, offers: Mapping[ApiCall, Offer]) -> tuple[str, Offer] | None:
    """With the key of [api] that it goes under."""
    ways = ((key, call) for key in KEYS[operation] for call in _WAYS[key])
    return next(((key, offers[call]) for key, call in ways if call in offers), None)


def as_stated(key: str, offer: Offer, seed_bytes: int | None) -> str:
    signature = ("sm", "smlen") if key in ("sign", "open") else ("sig", "siglen")
    seed = f"random_bytes({seed_bytes})", str(seed_bytes)
    return offer.expression(
        VARIABLES | {ArgumentRole.SIGNATURE: signature, ArgumentRole.SEED: seed}
    )


def standard_seed_bytes(operation: Operation, public_key: int, secret_key: int) -> int | None:
    """What FIPS 203, 204 or 205 draws for the operation, if the keys have its sizes."""
    makes_keys = operation is Operation.KEYPAIR
    if public_key in _ML_KEM_KEYS and secret_key == 2 * public_key + 32:
        return 64 if makes_keys else 32
    if public_key in _ML_DSA_KEYS:
        return 32
    if public_key in (32, 48, 64) and secret_key == 2 * public_key:
        return public_key // 2 * (3 if makes_keys else 1)
    return None


def how_to_state(header: str, operations: list[Operation]) -> str:
    lines = ["[api]", f'header = "{header}"', *(_EXAMPLES[one] for one in operations)]
    return "Say how to call it in pqfarm.toml, with C that is 0 on success:\n" + "\n".join(
        f"    {line}" for line in lines
    )
