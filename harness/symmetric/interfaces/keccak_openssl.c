/* SHA-3 and SHAKE as OpenSSL's digests. */
#include "digests.h"

static void start(EVP_MD_CTX *context) {
    pqfarm_sponge_init(context->sponge);
}

static void absorb(EVP_MD_CTX *context, const void *input, size_t length) {
    pqfarm_sponge_absorb(context->sponge, context->digest->rate, input, length);
}

static void extract(EVP_MD_CTX *context, unsigned char *output, size_t length) {
    const EVP_MD *digest = context->digest;
    if (context->phase == ABSORBING) {
        const sponge_suffix suffix = digest->is_extendable ? SUFFIX_SHAKE : SUFFIX_SHA3;
        pqfarm_sponge_finalize(context->sponge, digest->rate, suffix);
    }
    pqfarm_sponge_squeeze(context->sponge, digest->rate, output, length);
}

#define DEFINE_DIGEST(NAME, BITS, IS_EXTENDABLE)                                                   \
    const EVP_MD *EVP_##NAME##BITS(void) {                                                         \
        static const EVP_MD digest = {start,    absorb,         extract,                           \
                                      BITS / 8, 200 - BITS / 4, IS_EXTENDABLE};                    \
        return &digest;                                                                            \
    }

DEFINE_DIGEST(sha3_, 224, false)
DEFINE_DIGEST(sha3_, 256, false)
DEFINE_DIGEST(sha3_, 384, false)
DEFINE_DIGEST(sha3_, 512, false)
DEFINE_DIGEST(shake, 128, true)
DEFINE_DIGEST(shake, 256, true)
