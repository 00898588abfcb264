#include <string.h>

#include "api.h"
#include "big_endian.h"
#include "fips202.h"
#include "randombytes.h"

#ifdef PQFARM_CRAFTING

void draw_bytes(uint8_t *output, size_t length) {
    uint8_t seed[16];
    randombytes(seed, sizeof seed);
    shake128(output, length, seed, sizeof seed);
}

uint32_t draw_leaf(unsigned height) {
    uint8_t drawn[5];
    randombytes(drawn, sizeof drawn);
    const uint32_t last = (1u << height) - 1, kind = drawn[4] % 8;
    return kind == 0 ? 0 : kind == 1 ? last : (uint32_t)load_number(drawn, 4) & last;
}

int crypto_sign_fitted(uint8_t *pk, uint8_t *signed_message, size_t *signed_length,
                       const uint8_t *message, size_t length, int flaw, unsigned position) {
    const uint8_t *moved = memmove(signed_message + CRYPTO_BYTES, message, length);
    fit(pk, signed_message, moved, length, flaw, position);
    *signed_length = CRYPTO_BYTES + length;
    return 0;
}

int crypto_sign_signature_fitted(uint8_t *pk, uint8_t *signature, size_t *signature_length,
                                 const uint8_t *message, size_t length) {
    fit(pk, signature, message, length, -1, 0);
    *signature_length = CRYPTO_BYTES;
    return 0;
}

#endif
