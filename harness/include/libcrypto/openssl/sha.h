/* SHA-2. See opensslv.h. */
#ifndef PQFARM_OPENSSL_SHA_H
#define PQFARM_OPENSSL_SHA_H

#include "opensslv.h"

#define SHA224_DIGEST_LENGTH 28
#define SHA256_DIGEST_LENGTH 32
#define SHA384_DIGEST_LENGTH 48
#define SHA512_DIGEST_LENGTH 64
#define SHA256_CBLOCK 64
#define SHA512_CBLOCK 128

/* A context of sha2.h, and the input that does not yet fill a block. */
typedef struct {
    uint8_t hash[40], pending[SHA256_CBLOCK];
    size_t pending_length;
} SHA256_CTX;

typedef struct {
    uint8_t hash[72], pending[SHA512_CBLOCK];
    size_t pending_length;
} SHA512_CTX;

#define PQFARM_DECLARE_SHA2(NAME, CONTEXT)                                                         \
    int PQFARM_OPENSSL(NAME##_Init, CONTEXT *context);                                             \
    int PQFARM_OPENSSL(NAME##_Update, CONTEXT *context, const void *input, size_t length);         \
    int PQFARM_OPENSSL(NAME##_Final, unsigned char *digest, CONTEXT *context);                     \
    unsigned char *PQFARM_OPENSSL(NAME, const unsigned char *input, size_t length,                 \
                                  unsigned char *digest)

PQFARM_DECLARE_SHA2(SHA224, SHA256_CTX);
PQFARM_DECLARE_SHA2(SHA256, SHA256_CTX);
PQFARM_DECLARE_SHA2(SHA384, SHA512_CTX);
PQFARM_DECLARE_SHA2(SHA512, SHA512_CTX);

#endif
