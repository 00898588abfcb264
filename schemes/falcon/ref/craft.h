/* Signatures without a secret key. A short (s1, s2) is drawn as a signer's would be, and the public
 * key is fitted to it: h = (c - s1) / s2. Each key is good for its one signature alone. */
#ifndef FALCON_CRAFT_H
#define FALCON_CRAFT_H

#include <stddef.h>
#include <stdint.h>

/* `flaw` is -1 for a valid signature. Or else it indexes the manifest's list, and `position` counts
 * the cases of that flaw. Returns -1 if no attempt gave one. */
int crypto_sign_fitted(uint8_t *pk, uint8_t *signed_message, size_t *signed_length,
                       const uint8_t *message, size_t length, int flaw, unsigned position);

/* The valid one, detached. */
int crypto_sign_signature_fitted(uint8_t *pk, uint8_t *signature, size_t *signature_length,
                                 const uint8_t *message, size_t length);

#endif
