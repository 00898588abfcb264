/* Falcon's verification (round 3, version 1.2) behind the NIST API. It does not sign.
 *
 * Each function returns 0 for a valid signature, and else -1. All inputs are public, so the time
 * depends on them. Nothing is allocated.
 *
 *   detached signature       header, nonce, compressed s2; if padded, zeros up to CRYPTO_BYTES
 *   signed message, padded   the detached signature, the message
 *   signed message, if not   two bytes of length, nonce, message, header, compressed s2 */
#ifndef FALCON_API_H
#define FALCON_API_H

#include <stddef.h>
#include <stdint.h>

#include "craft.h"
#include "params.h"

#define CRYPTO_ALGNAME FALCON_NAME
#define CRYPTO_PUBLICKEYBYTES FALCON_PK_BYTES
#define CRYPTO_BYTES FALCON_SIGNATURE_BYTES

int crypto_sign_open(uint8_t *message, size_t *length, const uint8_t *signed_message,
                     size_t signed_length, const uint8_t *pk);

int crypto_sign_verify(const uint8_t *signature, size_t signature_length, const uint8_t *message,
                       size_t length, const uint8_t *pk);

#endif
