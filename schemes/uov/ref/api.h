/* UOV behind the NIST API. params.h says how to choose a parameter set.
 *
 * Signing draws 16 bytes. A function returns 0, or -1 if it fails. */
#ifndef UOV_API_H
#define UOV_API_H

#include <stddef.h>
#include <stdint.h>

#include "craft.h"
#include "params.h"

#define CRYPTO_ALGNAME "UOV-" UOV_SET_NAME UOV_FORM_NAME
#define CRYPTO_PUBLICKEYBYTES (PK_P3 + P3_BYTES)
#define CRYPTO_SECRETKEYBYTES (UOV_HAS_COMPACT_SK ? SECRET_SEED_BYTES : SK_S + P2_BYTES)
#define CRYPTO_BYTES SIGNATURE_BYTES

/* Draws 32 bytes. */
int crypto_sign_keypair(uint8_t *pk, uint8_t *sk);

/* A signed message is message || signature, and the message may overlap it. If verification fails,
 * the length is 0 and no message is written. */
int crypto_sign(uint8_t *signed_message, size_t *signed_length, const uint8_t *message,
                size_t length, const uint8_t *sk);
int crypto_sign_open(uint8_t *message, size_t *length, const uint8_t *signed_message,
                     size_t signed_length, const uint8_t *pk);

/* Detached signatures. The signature must not overlap the message. */
int crypto_sign_signature(uint8_t *signature, size_t *signature_length, const uint8_t *message,
                          size_t length, const uint8_t *sk);
int crypto_sign_verify(const uint8_t *signature, size_t signature_length, const uint8_t *message,
                       size_t length, const uint8_t *pk);

#endif
