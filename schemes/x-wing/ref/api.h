/* X-Wing, the hybrid of ML-KEM-768 and X25519, behind the NIST API.
 *
 * Each function returns 0 or -1. No branch, address or division depends on a secret, and nothing
 * is allocated. As in the draft, a point of small order is no failure. */
#ifndef X_WING_API_H
#define X_WING_API_H

#include "params.h"
#include "x25519.h"

#define CRYPTO_ALGNAME "X-Wing"
#define CRYPTO_PUBLICKEYBYTES (MLKEM_EK_BYTES + X25519_BYTES)
#define CRYPTO_SECRETKEYBYTES 32
#define CRYPTO_CIPHERTEXTBYTES (MLKEM_CIPHERTEXT_BYTES + X25519_BYTES)
#define CRYPTO_BYTES 32

/* Draws the 32 bytes of sk. Fails if randombytes does. */
int crypto_kem_keypair(uint8_t *pk, uint8_t *sk);

/* Draws 64 bytes in one call: ML-KEM's message, then the ephemeral key. Fails if randombytes does,
 * or if pk fails ML-KEM's modulus check. */
int crypto_kem_enc(uint8_t *ciphertext, uint8_t *shared_secret, const uint8_t *pk);

/* The same two, with what they would draw given as `coins`. */
int crypto_kem_keypair_derand(uint8_t *pk, uint8_t *sk, const uint8_t *coins);
int crypto_kem_enc_derand(uint8_t *ciphertext, uint8_t *shared_secret, const uint8_t *pk,
                          const uint8_t *coins);

/* A wrong ciphertext is no failure: it gives a secret that its sender cannot know. */
int crypto_kem_dec(uint8_t *shared_secret, const uint8_t *ciphertext, const uint8_t *sk);

#endif
