/* ML-KEM (FIPS 203) behind the NIST API. PQFARM_MLKEM_K chooses the parameter set.
 *
 * Each function returns 0, or -1 without writing any output. No branch, address or division
 * depends on a secret, and nothing is allocated. */
#ifndef MLKEM_API_H
#define MLKEM_API_H

#include <stdint.h>

#include "params.h"

#define CRYPTO_ALGNAME MLKEM_NAME
#define CRYPTO_PUBLICKEYBYTES MLKEM_EK_BYTES
#define CRYPTO_SECRETKEYBYTES MLKEM_DK_BYTES
#define CRYPTO_CIPHERTEXTBYTES MLKEM_CIPHERTEXT_BYTES
#define CRYPTO_BYTES MLKEM_SEED_BYTES

/* Draws 64 bytes in one call, d then z. Fails if randombytes does. */
int crypto_kem_keypair(uint8_t *ek, uint8_t *dk);

/* Draws 32 bytes. Fails if randombytes does, or if ek fails the modulus check. */
int crypto_kem_enc(uint8_t *ciphertext, uint8_t *shared_secret, const uint8_t *ek);

/* The same two, with what they would draw given as `coins`. */
int crypto_kem_keypair_derand(uint8_t *ek, uint8_t *dk, const uint8_t *coins);
int crypto_kem_enc_derand(uint8_t *ciphertext, uint8_t *shared_secret, const uint8_t *ek,
                          const uint8_t *coins);

/* Fails if dk fails the hash check. A wrong ciphertext is no failure: it gives a secret that its
 * sender cannot know. */
int crypto_kem_dec(uint8_t *shared_secret, const uint8_t *ciphertext, const uint8_t *dk);

#endif
