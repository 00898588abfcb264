/* A signature is valid if the public map takes it to the target that the message and salt hash to.
 * Each family supplies both sides of that equation. */
#ifndef MULTIVARIATE_EQUATION_H
#define MULTIVARIATE_EQUATION_H

#include <stddef.h>
#include <stdint.h>

#include "params.h"

/* The image less the target. Everything that it reads is public, and its time depends on that. */
void find_residual(uint8_t residual[ENTRY_BYTES], const uint8_t *signature, const uint8_t *message,
                   size_t length, const uint8_t *pk);

/* Makes a signature with this residual. Returns -1 if randombytes or every attempt fails. */
int sign_with_residual(uint8_t *signature, const uint8_t residual[ENTRY_BYTES],
                       const uint8_t *message, size_t length, const uint8_t *sk);

#endif
