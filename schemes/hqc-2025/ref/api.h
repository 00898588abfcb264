/* HQC (2025-08-22) behind the NIST API. PQFARM_HQC_BITS chooses the parameter set.
 *
 * Each function returns 0, or -1 if randombytes fails. Nothing is allocated. No branch, address or
 * division depends on a secret, but for which draws the sampler of x and y discards. */
#ifndef HQC_API_H
#define HQC_API_H

#include <stdint.h>

#include "params.h"

#define CRYPTO_ALGNAME HQC_NAME
#define CRYPTO_PUBLICKEYBYTES HQC_PUBLIC_KEY_BYTES
#define CRYPTO_SECRETKEYBYTES HQC_SECRET_KEY_BYTES
#define CRYPTO_CIPHERTEXTBYTES HQC_CIPHERTEXT_BYTES
#define CRYPTO_BYTES HQC_HASH_BYTES

/* Draws one seed. */
int crypto_kem_keypair(uint8_t *pk, uint8_t *sk);

/* Draws the message and the salt, in two calls. */
int crypto_kem_enc(uint8_t *ciphertext, uint8_t *shared_secret, const uint8_t *pk);

/* A wrong ciphertext is no failure: it gives a secret that its sender cannot know. */
int crypto_kem_dec(uint8_t *shared_secret, const uint8_t *ciphertext, const uint8_t *sk);

#endif
