/* Key generation and the internal functions of SLH-DSA (FIPS 205, section 9). */
#include "api.h"

#include "contexts.h"
#include "crypto_declassify.h"
#include "fors.h"
#include "randombytes.h"

/* Where the parts of sk and of a signature begin. */
enum { SK_PRF = SLHDSA_N, SK_PK = 2 * SLHDSA_N, SK_ROOT = 3 * SLHDSA_N };
enum { SIGNATURE_FORS = SLHDSA_N, SIGNATURE_HYPERTREE = SLHDSA_N + SLHDSA_FORS_BYTES };

/* Algorithm 2, toInt, modulo 2^bits. */
static uint64_t to_integer(const uint8_t *bytes, unsigned bits) {
    uint64_t value = 0;
    for (unsigned i = 0; 8 * i < bits; i++) {
        value = value << 8 | bytes[i];
    }
    return value & UINT64_MAX >> (64 - bits);
}

/* Algorithm 19, lines 7 to 10. */
static position chosen_position(const uint8_t digest[SLHDSA_DIGEST_BYTES]) {
    const uint8_t *tree = digest + SLHDSA_MD_BYTES, *leaf = tree + SLHDSA_TREE_BYTES;
    return (position){to_integer(tree, SLHDSA_TREE_BITS),
                      (uint32_t)to_integer(leaf, SLHDSA_H_PRIME)};
}

/* Algorithm 18, once the three seeds lie in sk. */
static inline __attribute__((always_inline)) void generate(uint8_t *pk, uint8_t *sk) {
    hasher h;
    slhdsa_hasher_start(&h, sk + SK_PK, sk);
    slhdsa_hypertree_root(sk + SK_ROOT, &h);
    /* The public key is finished. */
    crypto_declassify(sk + SK_PK, SLHDSA_PK_BYTES);
    memcpy(pk, sk + SK_PK, SLHDSA_PK_BYTES);
}

/* Algorithm 21, slh_keygen. */
int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    if (randombytes(sk, SK_ROOT) != 0) {
        return -1;
    }
    generate(pk, sk);
    return 0;
}

int crypto_sign_keypair_derand(uint8_t *pk, uint8_t *sk, const uint8_t *seed) {
    memcpy(sk, seed, SK_ROOT);
    generate(pk, sk);
    return 0;
}

/* Algorithm 19, slh_sign_internal. With PK.seed for rnd, it is the deterministic variant. */
int crypto_sign_signature_internal(uint8_t *signature, size_t *signature_length,
                                   const uint8_t *message, size_t length, const uint8_t *prefix,
                                   size_t prefix_length, const uint8_t *rnd, const uint8_t *sk) {
    span head = {prefix, prefix_length}, body = {message, length};
    uint8_t digest[SLHDSA_DIGEST_BYTES], node[SLHDSA_N];
    slhdsa_randomizer(signature, sk + SK_PRF, rnd, head, body);
    /* R begins the signature, so every index that follows from it is public too. */
    crypto_declassify(signature, SLHDSA_N);
    slhdsa_digest(digest, signature, sk + SK_PK, head, body);

    hasher h;
    position at = chosen_position(digest);
    slhdsa_hasher_start(&h, sk + SK_PK, sk);
    slhdsa_fors_sign(signature + SIGNATURE_FORS, &h, at, digest);
    slhdsa_fors_recover(node, &h, at, digest, signature + SIGNATURE_FORS);
    slhdsa_hypertree_sign(signature + SIGNATURE_HYPERTREE, &h, at, node);
    *signature_length = CRYPTO_BYTES;
    return 0;
}

/* Algorithm 20, slh_verify_internal. */
int crypto_sign_verify_internal(const uint8_t *signature, size_t signature_length,
                                const uint8_t *message, size_t length, const uint8_t *prefix,
                                size_t prefix_length, const uint8_t *pk) {
    if (signature_length != CRYPTO_BYTES) {
        return -1;
    }
    uint8_t digest[SLHDSA_DIGEST_BYTES], node[SLHDSA_N];
    slhdsa_digest(digest, signature, pk, (span){prefix, prefix_length}, (span){message, length});

    hasher h;
    position at = chosen_position(digest);
    slhdsa_hasher_start(&h, pk, NULL);
    slhdsa_fors_recover(node, &h, at, digest, signature + SIGNATURE_FORS);
    slhdsa_hypertree_recover(node, &h, at, signature + SIGNATURE_HYPERTREE);
    return memcmp(node, pk + SLHDSA_N, SLHDSA_N) == 0 ? 0 : -1;
}
