/* What stands behind EVP_MD. Each family is a file of its own, so only what is used is linked. */
#ifndef PQFARM_DIGESTS_H
#define PQFARM_DIGESTS_H

#include <stdbool.h>

#include "../sponge.h"
#include "libcrypto/openssl/evp.h"
#include "libcrypto/openssl/sha.h"

struct pqfarm_digest {
    void (*start)(EVP_MD_CTX *context);
    void (*absorb)(EVP_MD_CTX *context, const void *input, size_t length);
    /* Only an extendable digest is asked twice, or for another length than its own. */
    void (*extract)(EVP_MD_CTX *context, unsigned char *output, size_t length);
    unsigned length, rate;
    bool is_extendable;
};

struct pqfarm_digest_context {
    const EVP_MD *digest;
    enum { ABSORBING, SQUEEZING, FINISHED } phase;
    union {
        SHA256_CTX narrow;
        SHA512_CTX wide;
        uint64_t sponge[SPONGE_WORDS];
    };
};

#endif
