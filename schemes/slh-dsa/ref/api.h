/* SLH-DSA (FIPS 205) behind the NIST API. PQFARM_SLHDSA_N, PQFARM_SLHDSA_FAST and
 * PQFARM_SLHDSA_SHA2 choose the parameter set.
 *
 * Each function returns 0, or -1 for a failure or an invalid signature. No branch, address or
 * division depends on a secret, and nothing is allocated. */
#ifndef SLHDSA_API_H
#define SLHDSA_API_H

#include <stdint.h>

#include "contexts.h"
#include "params.h"
#include "pre_hash.h"
#include "signed_message.h"

#if PQFARM_SLHDSA_SHA2
#define CRYPTO_ALGNAME "SLH-DSA-SHA2-" SLHDSA_SET
#else
#define CRYPTO_ALGNAME "SLH-DSA-SHAKE-" SLHDSA_SET
#endif

#define CRYPTO_PUBLICKEYBYTES SLHDSA_PK_BYTES
#define CRYPTO_SECRETKEYBYTES SLHDSA_SK_BYTES
#define CRYPTO_BYTES SLHDSA_SIGNATURE_BYTES
#define HEDGE_BYTES SLHDSA_N

/* Draws 3n bytes in one call: SK.seed, SK.prf and PK.seed. */
int crypto_sign_keypair(uint8_t *pk, uint8_t *sk);

/* The same, with what it would draw given as `seed`. */
int crypto_sign_keypair_derand(uint8_t *pk, uint8_t *sk, const uint8_t *seed);

#endif
