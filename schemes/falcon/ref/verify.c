#include <string.h>

#include "api.h"
#include "decode.h"
#include "hash_to_point.h"

#define PREFIX_BYTES (1 + FALCON_NONCE_BYTES)

/* The specification's Verify: s1 = c - s2 h, and (s1, s2) must be short. */
static int verify(const uint8_t *nonce, const uint8_t *compressed, size_t compressed_length,
                  const uint8_t *message, size_t length, const uint8_t *pk) {
    falcon_poly product, other;
    if (!falcon_decompress(&product, compressed, compressed_length) ||
        !falcon_decode_key(&other, pk)) {
        return -1;
    }
    uint64_t norm = 0;
    for (unsigned i = 0; i < FALCON_N; i++) {
        norm += falcon_square(product.at[i]);
    }

    falcon_ntt(&product);
    falcon_ntt(&other);
    for (unsigned i = 0; i < FALCON_N; i++) {
        product.at[i] = falcon_multiply(product.at[i], other.at[i]);
    }
    falcon_inverse_ntt(&product);

    falcon_hash_to_point(&other, nonce, message, length);
    for (unsigned i = 0; i < FALCON_N; i++) {
        norm += falcon_square(falcon_subtract(other.at[i], product.at[i]));
    }
    return norm <= FALCON_NORM_BOUND ? 0 : -1;
}

int crypto_sign_verify(const uint8_t *signature, size_t signature_length, const uint8_t *message,
                       size_t length, const uint8_t *pk) {
    const bool has_length =
        PQFARM_FALCON_PADDED ? signature_length == CRYPTO_BYTES : signature_length > PREFIX_BYTES;
    if (!has_length || signature[0] != FALCON_DETACHED_HEADER) {
        return -1;
    }
    return verify(signature + 1, signature + PREFIX_BYTES, signature_length - PREFIX_BYTES, message,
                  length, pk);
}

/* Gives the message within a valid signed message, and else null. */
static const uint8_t *signed_part(size_t *length, const uint8_t *whole, size_t whole_length,
                                  const uint8_t *pk) {
#if PQFARM_FALCON_PADDED
    if (whole_length < CRYPTO_BYTES) {
        return NULL;
    }
    const uint8_t *message = whole + CRYPTO_BYTES;
    *length = whole_length - CRYPTO_BYTES;
    return crypto_sign_verify(whole, CRYPTO_BYTES, message, *length, pk) == 0 ? message : NULL;
#else
    const size_t before = 2 + FALCON_NONCE_BYTES;
    if (whole_length < before) {
        return NULL;
    }
    const size_t after = 256u * whole[0] + whole[1];
    if (after == 0 || after > whole_length - before) {
        return NULL;
    }
    const uint8_t *message = whole + before, *tail = whole + whole_length - after;
    *length = (size_t)(tail - message);
    if (tail[0] != FALCON_ATTACHED_HEADER) {
        return NULL;
    }
    return verify(whole + 2, tail + 1, after - 1, message, *length, pk) == 0 ? message : NULL;
#endif
}

int crypto_sign_open(uint8_t *message, size_t *length, const uint8_t *signed_message,
                     size_t signed_length, const uint8_t *pk) {
    const uint8_t *found = signed_part(length, signed_message, signed_length, pk);
    if (!found) {
        *length = 0;
        return -1;
    }
    memmove(message, found, *length);
    return 0;
}
