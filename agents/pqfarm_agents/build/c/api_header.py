"""The api.h of code that has none, because it is not C."""

from pqfarm.model.findings import FindingKind
from pqfarm.model.recipes import Recipe
from pqfarm.model.schemes import Kind, Scheme
from pqfarm_agents.system.outcomes import failure

SIZE_MACROS = {
    "public_key": "CRYPTO_PUBLICKEYBYTES",
    "secret_key": "CRYPTO_SECRETKEYBYTES",
    "ciphertext": "CRYPTO_CIPHERTEXTBYTES",
    "shared_secret": "CRYPTO_BYTES",
    "signature": "CRYPTO_BYTES",
}
_SIZES = {
    Kind.KEM: ("public_key", "secret_key", "ciphertext", "shared_secret"),
    Kind.SIGNATURE: ("public_key", "secret_key", "signature"),
}
FUNCTIONS = {
    Kind.KEM: {
        "crypto_kem_keypair": "uint8_t *, uint8_t *",
        "crypto_kem_enc": "uint8_t *, uint8_t *, const uint8_t *",
        "crypto_kem_dec": "uint8_t *, const uint8_t *, const uint8_t *",
    },
    Kind.SIGNATURE: {
        "crypto_sign_keypair": "uint8_t *, uint8_t *",
        "crypto_sign": "uint8_t *, size_t *, const uint8_t *, size_t, const uint8_t *",
        "crypto_sign_open": "uint8_t *, size_t *, const uint8_t *, size_t, const uint8_t *",
    },
}


def api_header(scheme: Scheme, recipe: Recipe) -> bytes:
    sizes = (scheme.sizes.model_dump(exclude_none=True) if scheme.sizes else {}) | recipe.sizes
    if missing := [name for name in _SIZES[scheme.kind] if name not in sizes]:
        needed = ", ".join(missing)
        raise failure(
            FindingKind.BAD_RECIPE, f"For a new scheme, pqfarm.toml must give sizes: {needed}."
        )
    lines = ["#include <stddef.h>", "#include <stdint.h>"]
    lines += [f"#define {SIZE_MACROS[name]} {sizes[name]}" for name in _SIZES[scheme.kind]]
    lines += [f"int {name}({takes});" for name, takes in FUNCTIONS[scheme.kind].items()]
    return "\n".join([*lines, ""]).encode()
