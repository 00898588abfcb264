/* How ML-DSA hashes its seeds and messages: the first lines of algorithms 6 and 7. Those of
 * algorithm 8 are in verify.c. */
#include "api.h"

#include "fips202.h"
#include "internal.h"
#include "randombytes.h"
#include "secret.h"
#include "shake_spans.h"

/* Algorithm 6, from xi at the start of `seeds`. */
static inline __attribute__((always_inline)) void generate(uint8_t *pk, uint8_t *sk,
                                                           uint8_t seeds[MLDSA_KEY_SEEDS_BYTES]) {
    /* (rho, rho', K) = H(xi || k || l), in place. */
    seeds[MLDSA_SEED_BYTES] = MLDSA_K;
    seeds[MLDSA_SEED_BYTES + 1] = MLDSA_L;
    shake256(seeds, MLDSA_KEY_SEEDS_BYTES, seeds, MLDSA_SEED_BYTES + 2);
    mldsa_keygen(pk, sk, seeds);
}

/* Algorithm 1, ML-DSA.KeyGen. */
int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    uint8_t seeds[MLDSA_KEY_SEEDS_BYTES];
    if (randombytes(seeds, MLDSA_SEED_BYTES) != 0) {
        return -1;
    }
    generate(pk, sk, seeds);
    wipe(seeds, sizeof seeds);
    return 0;
}

int crypto_sign_keypair_derand(uint8_t *pk, uint8_t *sk, const uint8_t *seed) {
    uint8_t copy[MLDSA_KEY_SEEDS_BYTES];
    memcpy(copy, seed, MLDSA_SEED_BYTES);
    generate(pk, sk, copy);
    wipe(copy, sizeof copy);
    return 0;
}

static int sign_mu(uint8_t *signature, size_t *signature_length, const uint8_t *mu,
                   const uint8_t *rnd, const uint8_t *sk) {
    uint8_t mask_seed[MLDSA_LONG_SEED_BYTES];
    shake256_spans(mask_seed, sizeof mask_seed,
                   SPANS({sk + MLDSA_SK_KEY, MLDSA_SEED_BYTES}, {rnd, MLDSA_SEED_BYTES},
                         {mu, MLDSA_MU_BYTES}));
    bool is_signed = mldsa_sign(signature, sk, mu, mask_seed);
    wipe(mask_seed, sizeof mask_seed);
    *signature_length = is_signed ? CRYPTO_BYTES : 0;
    return is_signed ? 0 : -1;
}

int crypto_sign_signature_internal(uint8_t *signature, size_t *signature_length,
                                   const uint8_t *message, size_t length, const uint8_t *prefix,
                                   size_t prefix_length, const uint8_t *rnd, const uint8_t *sk) {
    uint8_t mu[MLDSA_MU_BYTES];
    shake256_spans(
        mu, sizeof mu,
        SPANS({sk + MLDSA_SK_TR, MLDSA_TR_BYTES}, {prefix, prefix_length}, {message, length}));
    return sign_mu(signature, signature_length, mu, rnd, sk);
}

int crypto_sign_signature_extmu(uint8_t *signature, size_t *signature_length, const uint8_t *mu,
                                const uint8_t *sk) {
    uint8_t rnd[MLDSA_SEED_BYTES];
    if (randombytes(rnd, sizeof rnd) != 0) {
        return -1;
    }
    int status = sign_mu(signature, signature_length, mu, rnd, sk);
    wipe(rnd, sizeof rnd);
    return status;
}

int crypto_sign_verify_extmu(const uint8_t *signature, size_t signature_length, const uint8_t *mu,
                             const uint8_t *pk) {
    return signature_length == CRYPTO_BYTES && mldsa_verify(signature, pk, mu) ? 0 : -1;
}
