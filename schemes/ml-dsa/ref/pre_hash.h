/* Signatures of a message's digest, which FIPS 204 (algorithms 4 and 5) and FIPS 205 (algorithms 23
 * and 25) define alike. Signing takes its HEDGE_BYTES of randomness from the caller. */
#ifndef PRE_HASH_H
#define PRE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* The last arc of each function's OID. SHAKE128 gives 32 bytes, and SHAKE256 64. */
enum {
    CRYPTO_PREHASH_SHA2_256 = 1,
    CRYPTO_PREHASH_SHA2_512 = 3,
    CRYPTO_PREHASH_SHAKE_128 = 11,
    CRYPTO_PREHASH_SHAKE_256 = 12,
};

/* These fail for a context of more than 255 bytes, or a digest that `hash` cannot have given. */
int crypto_sign_signature_pre_hash(uint8_t *signature, size_t *signature_length,
                                   const uint8_t *digest, size_t length, const uint8_t *context,
                                   size_t context_length, const uint8_t *rnd, const uint8_t *sk,
                                   int hash);
int crypto_sign_verify_pre_hash(const uint8_t *signature, size_t signature_length,
                                const uint8_t *digest, size_t length, const uint8_t *context,
                                size_t context_length, const uint8_t *pk, int hash);

/* These hash the message themselves. */
int crypto_sign_signature_pre_hash_shake256(uint8_t *signature, size_t *signature_length,
                                            const uint8_t *message, size_t length,
                                            const uint8_t *context, size_t context_length,
                                            const uint8_t *rnd, const uint8_t *sk);
int crypto_sign_verify_pre_hash_shake256(const uint8_t *signature, size_t signature_length,
                                         const uint8_t *message, size_t length,
                                         const uint8_t *context, size_t context_length,
                                         const uint8_t *pk);

#endif
