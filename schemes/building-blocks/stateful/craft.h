/* Signatures without a tree. The authentication path is drawn at random, and the public key is
 * fitted to it, so any height costs about one verification. */
#ifndef STATEFUL_CRAFT_H
#define STATEFUL_CRAFT_H

#include <stddef.h>
#include <stdint.h>

/* `flaw` is -1 for a valid signature. Or else it indexes the manifest's list, and `position` counts
 * the cases of that flaw. */
int crypto_sign_fitted(uint8_t *pk, uint8_t *signed_message, size_t *signed_length,
                       const uint8_t *message, size_t length, int flaw, unsigned position);

/* The valid one, detached. */
int crypto_sign_signature_fitted(uint8_t *pk, uint8_t *signature, size_t *signature_length,
                                 const uint8_t *message, size_t length);

/* The scheme supplies this, and craft.c the two above. */
void fit(uint8_t *pk, uint8_t *signature, const uint8_t *message, size_t length, int flaw,
         unsigned position);

/* Any number of bytes, from one request of `randombytes`. */
void draw_bytes(uint8_t *output, size_t length);

/* A leaf of a tree of this height. The first and the last are each drawn one time in eight. */
uint32_t draw_leaf(unsigned height);

#endif
