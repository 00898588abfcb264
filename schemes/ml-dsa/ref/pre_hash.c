#include "pre_hash.h"

#include <stdbool.h>
#include <string.h>

#include "contexts.h"
#include "fips202.h"

/* DER of 2.16.840.1.101.3.4.2, NIST's hash functions, with a length that counts one more arc. */
static const uint8_t oid_start[] = {0x06, 0x09, 0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x02};

enum {
    LONGEST_CONTEXT = 255,
    LONGEST_PREFIX = 2 + LONGEST_CONTEXT + sizeof oid_start + 1,
    SHORT_DIGEST = 32,
    LONG_DIGEST = 64,
};

static bool can_give(int hash, size_t length) {
    if (hash == CRYPTO_PREHASH_SHA2_256 || hash == CRYPTO_PREHASH_SHAKE_128) {
        return length == SHORT_DIGEST;
    }
    return (hash == CRYPTO_PREHASH_SHA2_512 || hash == CRYPTO_PREHASH_SHAKE_256) &&
           length == LONG_DIGEST;
}

/* Writes 1 || |context| || context || OID, and returns its length. */
static size_t write_prefix(uint8_t *prefix, const uint8_t *context, size_t length, int hash) {
    prefix[0] = 1;
    prefix[1] = (uint8_t)length;
    if (length > 0) {
        memcpy(prefix + 2, context, length);
    }
    memcpy(prefix + 2 + length, oid_start, sizeof oid_start);
    prefix[2 + length + sizeof oid_start] = (uint8_t)hash;
    return 2 + length + sizeof oid_start + 1;
}

int crypto_sign_signature_pre_hash(uint8_t *signature, size_t *signature_length,
                                   const uint8_t *digest, size_t length, const uint8_t *context,
                                   size_t context_length, const uint8_t *rnd, const uint8_t *sk,
                                   int hash) {
    if (context_length > LONGEST_CONTEXT || !can_give(hash, length)) {
        return -1;
    }
    uint8_t prefix[LONGEST_PREFIX];
    size_t used = write_prefix(prefix, context, context_length, hash);
    return crypto_sign_signature_internal(signature, signature_length, digest, length, prefix, used,
                                          rnd, sk);
}

int crypto_sign_verify_pre_hash(const uint8_t *signature, size_t signature_length,
                                const uint8_t *digest, size_t length, const uint8_t *context,
                                size_t context_length, const uint8_t *pk, int hash) {
    if (context_length > LONGEST_CONTEXT || !can_give(hash, length)) {
        return -1;
    }
    uint8_t prefix[LONGEST_PREFIX];
    size_t used = write_prefix(prefix, context, context_length, hash);
    return crypto_sign_verify_internal(signature, signature_length, digest, length, prefix, used,
                                       pk);
}

int crypto_sign_signature_pre_hash_shake256(uint8_t *signature, size_t *signature_length,
                                            const uint8_t *message, size_t length,
                                            const uint8_t *context, size_t context_length,
                                            const uint8_t *rnd, const uint8_t *sk) {
    uint8_t digest[LONG_DIGEST];
    shake256(digest, sizeof digest, message, length);
    return crypto_sign_signature_pre_hash(signature, signature_length, digest, sizeof digest,
                                          context, context_length, rnd, sk,
                                          CRYPTO_PREHASH_SHAKE_256);
}

int crypto_sign_verify_pre_hash_shake256(const uint8_t *signature, size_t signature_length,
                                         const uint8_t *message, size_t length,
                                         const uint8_t *context, size_t context_length,
                                         const uint8_t *pk) {
    uint8_t digest[LONG_DIGEST];
    shake256(digest, sizeof digest, message, length);
    return crypto_sign_verify_pre_hash(signature, signature_length, digest, sizeof digest, context,
                                       context_length, pk, CRYPTO_PREHASH_SHAKE_256);
}
