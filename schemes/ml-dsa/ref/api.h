/* ML-DSA (FIPS 204) behind the NIST API. PQFARM_MLDSA_K chooses the parameter set.
 *
 * Each function returns 0, or -1 for a failure or an invalid signature. No branch, address or
 * division depends on a secret, but for the choice to reject a draw or an attempt. Nothing is
 * allocated. */
#ifndef MLDSA_API_H
#define MLDSA_API_H

#include <stddef.h>
#include <stdint.h>

#include "contexts.h"
#include "craft.h"
#include "params.h"
#include "pre_hash.h"
#include "signed_message.h"

#define CRYPTO_ALGNAME MLDSA_NAME
#define CRYPTO_PUBLICKEYBYTES MLDSA_PK_BYTES
#define CRYPTO_SECRETKEYBYTES MLDSA_SK_BYTES
#define CRYPTO_BYTES MLDSA_SIGNATURE_BYTES
#define HEDGE_BYTES MLDSA_SEED_BYTES

/* Draws 32 bytes, as each way of signing does. */
int crypto_sign_keypair(uint8_t *pk, uint8_t *sk);

/* The same, with what it would draw given as `seed`. */
int crypto_sign_keypair_derand(uint8_t *pk, uint8_t *sk, const uint8_t *seed);

/* For a 64-byte mu that was computed elsewhere. */
int crypto_sign_signature_extmu(uint8_t *signature, size_t *signature_length, const uint8_t *mu,
                                const uint8_t *sk);
int crypto_sign_verify_extmu(const uint8_t *signature, size_t signature_length, const uint8_t *mu,
                             const uint8_t *pk);

#endif
