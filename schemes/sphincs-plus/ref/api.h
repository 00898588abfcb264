/* SPHINCS+ 3.1, "simple" with SHAKE, behind the NIST API, on the code of SLH-DSA, whose api.h gives
 * the contract. Signing is randomized, and draws n bytes. */
#ifndef SPHINCS_API_H
#define SPHINCS_API_H

#include <stdint.h>

#include "params.h"
#include "signed_message.h"

#define CRYPTO_ALGNAME "SPHINCS+-SHAKE-" SLHDSA_SET "-simple"
#define CRYPTO_PUBLICKEYBYTES SLHDSA_PK_BYTES
#define CRYPTO_SECRETKEYBYTES SLHDSA_SK_BYTES
#define CRYPTO_BYTES SLHDSA_SIGNATURE_BYTES

/* Draws 3n bytes in one call: SK.seed, SK.prf and PK.seed. */
int crypto_sign_keypair(uint8_t *pk, uint8_t *sk);

/* The same, with what it would draw given as `seed`. */
int crypto_sign_keypair_derand(uint8_t *pk, uint8_t *sk, const uint8_t *seed);

#endif
