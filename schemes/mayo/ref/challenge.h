/* What a message's digest and the salt hash to. All of it is public. */
#ifndef MAYO_CHALLENGE_H
#define MAYO_CHALLENGE_H

#include <stdint.h>

#include "params.h"

typedef struct {
    uint8_t target[ENTRY_BYTES];
#if MAYO_HAS_LINEAR_TERM
    /* The coefficients of a linear map. The whipped map gains E_i0 times its value at each s_i. */
    uint8_t lambda[ENTRIES(MQ_N)];
#endif
} challenge;

void derive_challenge(challenge *asked, const uint8_t digest[DIGEST_BYTES],
                      const uint8_t salt[SALT_BYTES]);

#endif
