/* A stateful hash-based signature (SP 800-208) behind the NIST API. Signatures and public keys are
 * the standard's. A signed message is the signature, and then the message.
 *
 * Each function returns 0, or -1 for an invalid signature or a spent key. Signing changes the
 * secret key, whose form is this code's own. Only single trees of up to 1,024 leaves can sign.
 * No branch or address depends on a secret, and nothing is allocated. */
#ifndef STATEFUL_API_H
#define STATEFUL_API_H

#include <stddef.h>
#include <stdint.h>

#include "craft.h"
#include "params.h"
#include "signing_tree.h"

#define CRYPTO_ALGNAME SCHEME_NAME
#define CRYPTO_PUBLICKEYBYTES PUBLIC_KEY_BYTES
#define CRYPTO_BYTES SIGNATURE_BYTES

int crypto_sign_open(uint8_t *message, size_t *length, const uint8_t *signed_message,
                     size_t signed_length, const uint8_t *pk);
int crypto_sign_verify(const uint8_t *signature, size_t signature_length, const uint8_t *message,
                       size_t length, const uint8_t *pk);

#if CAN_SIGN
#define CRYPTO_SECRETKEYBYTES (SEEDS_BYTES + TREE_STATE_BYTES)

int crypto_sign_keypair(uint8_t *pk, uint8_t *sk);
int crypto_sign(uint8_t *signed_message, size_t *signed_length, const uint8_t *message,
                size_t length, uint8_t *sk);
int crypto_sign_signature(uint8_t *signature, size_t *signature_length, const uint8_t *message,
                          size_t length, uint8_t *sk);
#endif

#endif
