/* MAYO behind the NIST API. PQFARM_MAYO_SET chooses the parameter set, and version.h the round.
 *
 * Signing draws as many bytes as the salt has. A function returns 0, or -1 if it fails. */
#ifndef MAYO_API_H
#define MAYO_API_H

#include <stdint.h>

#include "craft.h"
#include "params.h"
#include "signed_message.h"

#define CRYPTO_ALGNAME MAYO_NAME
#define CRYPTO_PUBLICKEYBYTES (PUBLIC_SEED_BYTES + P3_BYTES)
#define CRYPTO_SECRETKEYBYTES SECRET_SEED_BYTES
#define CRYPTO_BYTES SIGNATURE_BYTES

/* Draws the secret key. */
int crypto_sign_keypair(uint8_t *pk, uint8_t *sk);

#endif
