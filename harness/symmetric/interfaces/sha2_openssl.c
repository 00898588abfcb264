/* SHA-2 under OpenSSL's two interfaces, which take input of any length. */
#include <string.h>

#include "../sha2_private.h"
#include "digests.h"

typedef void block_function(uint8_t *hash, const uint8_t *input, size_t blocks);

static void update(block_function *add_blocks, size_t block_length, uint8_t *hash, uint8_t *pending,
                   size_t *pending_length, const uint8_t *input, size_t length) {
    if (*pending_length > 0 && *pending_length + length >= block_length) {
        const size_t room = block_length - *pending_length;
        memcpy(pending + *pending_length, input, room);
        add_blocks(hash, pending, 1);
        *pending_length = 0;
        input += room;
        length -= room;
    }
    if (length >= block_length) {
        add_blocks(hash, input, length / block_length);
        input += length - length % block_length;
        length %= block_length;
    }
    if (length > 0) {
        memcpy(pending + *pending_length, input, length);
        *pending_length += length;
    }
}

#define DEFINE_SHA2(BITS, CONTEXT, MEMBER)                                                         \
    int SHA##BITS##_Init(CONTEXT *context) {                                                       \
        pqfarm_sha##BITS##_start(context->hash);                                                   \
        context->pending_length = 0;                                                               \
        return 1;                                                                                  \
    }                                                                                              \
    int SHA##BITS##_Update(CONTEXT *context, const void *input, size_t length) {                   \
        update(pqfarm_sha##BITS##_add_blocks, sizeof context->pending, context->hash,              \
               context->pending, &context->pending_length, input, length);                         \
        return 1;                                                                                  \
    }                                                                                              \
    int SHA##BITS##_Final(unsigned char *digest, CONTEXT *context) {                               \
        pqfarm_sha##BITS##_finish(context->hash, context->pending, context->pending_length);       \
        memcpy(digest, context->hash, BITS / 8);                                                   \
        return 1;                                                                                  \
    }                                                                                              \
    unsigned char *SHA##BITS(const unsigned char *input, size_t length, unsigned char *digest) {   \
        static unsigned char unless_given[BITS / 8];                                               \
        uint8_t hash[sizeof((CONTEXT *)NULL)->hash];                                               \
        pqfarm_sha##BITS##_start(hash);                                                            \
        pqfarm_sha##BITS##_finish(hash, input, length);                                            \
        return memcpy(digest ? digest : unless_given, hash, BITS / 8);                             \
    }                                                                                              \
    static void start##BITS(EVP_MD_CTX *context) {                                                 \
        SHA##BITS##_Init(&context->MEMBER);                                                        \
    }                                                                                              \
    static void absorb##BITS(EVP_MD_CTX *context, const void *input, size_t length) {              \
        SHA##BITS##_Update(&context->MEMBER, input, length);                                       \
    }                                                                                              \
    static void extract##BITS(EVP_MD_CTX *context, unsigned char *output, size_t length) {         \
        (void)length;                                                                              \
        SHA##BITS##_Final(output, &context->MEMBER);                                               \
    }                                                                                              \
    const EVP_MD *EVP_sha##BITS(void) {                                                            \
        static const EVP_MD digest = {                                                             \
            start##BITS, absorb##BITS, extract##BITS, BITS / 8, 0, false};                         \
        return &digest;                                                                            \
    }

DEFINE_SHA2(224, SHA256_CTX, narrow)
DEFINE_SHA2(256, SHA256_CTX, narrow)
DEFINE_SHA2(384, SHA512_CTX, wide)
DEFINE_SHA2(512, SHA512_CTX, wide)
