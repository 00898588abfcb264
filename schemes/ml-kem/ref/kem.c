/* The Fujisaki-Okamoto transform that makes ML-KEM of K-PKE (FIPS 203, sections 6 and 7).
 * H is SHA3-256, G is SHA3-512 and J is SHAKE256 (section 4.1). */
#include "api.h"

#include <stdbool.h>
#include <string.h>

#include "crypto_declassify.h"
#include "encode.h"
#include "fips202.h"
#include "pke.h"
#include "randombytes.h"
#include "secret.h"

/* Where the parts of dk = dk_PKE || ek || H(ek) || z begin (algorithm 16, line 3). */
enum {
    DK_EK = MLKEM_VECTOR_BYTES,
    DK_HASH = DK_EK + MLKEM_EK_BYTES,
    DK_Z = DK_HASH + MLKEM_SEED_BYTES,
};

/* Section 7.2, check 2. */
static bool passes_modulus_check(const uint8_t *ek) {
    for (unsigned i = 0; i < MLKEM_K; i++) {
        if (!mlkem_is_canonical(ek + i * MLKEM_POLY_BYTES)) {
            return false;
        }
    }
    return true;
}

/* Section 7.3, check 3. It reads only the public parts of dk. */
static bool passes_hash_check(const uint8_t *dk) {
    uint8_t hash[MLKEM_SEED_BYTES];
    sha3_256(hash, dk + DK_EK, MLKEM_EK_BYTES);
    uint8_t differs = difference_mask(hash, dk + DK_HASH, sizeof hash);
    crypto_declassify(&differs, sizeof differs);
    return !differs;
}

/* Algorithm 17 given H(ek), which is also lines 6 and 8 of algorithm 18. */
static void encapsulate(uint8_t *ciphertext, uint8_t *key, const uint8_t *ek,
                        const uint8_t *ek_hash, const uint8_t *message) {
    /* (K, r) = G(m || H(ek)), in place. */
    uint8_t pair[2 * MLKEM_SEED_BYTES];
    memcpy(pair, message, MLKEM_SEED_BYTES);
    memcpy(pair + MLKEM_SEED_BYTES, ek_hash, MLKEM_SEED_BYTES);
    sha3_512(pair, pair, sizeof pair);

    mlkem_pke_encrypt(ciphertext, ek, message, pair + MLKEM_SEED_BYTES);
    memcpy(key, pair, MLKEM_SEED_BYTES);
    wipe(pair, sizeof pair);
}

/* J(z || c) (algorithm 18, line 7). */
static void derive_rejection_key(uint8_t *key, const uint8_t *z, const uint8_t *ciphertext) {
    shake256incctx j;
    shake256_inc_init(&j);
    shake256_inc_absorb(&j, z, MLKEM_SEED_BYTES);
    shake256_inc_absorb(&j, ciphertext, MLKEM_CIPHERTEXT_BYTES);
    shake256_inc_finalize(&j);
    shake256_inc_squeeze(key, MLKEM_SEED_BYTES, &j);
    shake256_inc_ctx_release(&j);
    wipe(&j, sizeof j);
}

/* Algorithm 16, from d || z, which it overwrites. */
static inline __attribute__((always_inline)) void generate(uint8_t *ek, uint8_t *dk,
                                                           uint8_t *seeds) {
    memcpy(dk + DK_Z, seeds + MLKEM_SEED_BYTES, MLKEM_SEED_BYTES);

    /* (rho, sigma) = G(d || k), in place (algorithm 13, line 1). */
    seeds[MLKEM_SEED_BYTES] = MLKEM_K;
    sha3_512(seeds, seeds, MLKEM_SEED_BYTES + 1);
    mlkem_pke_keygen(ek, dk, seeds);

    memcpy(dk + DK_EK, ek, MLKEM_EK_BYTES);
    sha3_256(dk + DK_HASH, ek, MLKEM_EK_BYTES);
}

/* Algorithm 19, ML-KEM.KeyGen. */
int crypto_kem_keypair(uint8_t *ek, uint8_t *dk) {
    uint8_t seeds[2 * MLKEM_SEED_BYTES];
    if (randombytes(seeds, sizeof seeds) != 0) {
        return -1;
    }
    generate(ek, dk, seeds);
    wipe(seeds, sizeof seeds);
    return 0;
}

int crypto_kem_keypair_derand(uint8_t *ek, uint8_t *dk, const uint8_t *coins) {
    uint8_t copy[2 * MLKEM_SEED_BYTES];
    memcpy(copy, coins, sizeof copy);
    generate(ek, dk, copy);
    wipe(copy, sizeof copy);
    return 0;
}

/* Algorithm 20, ML-KEM.Encaps. */
int crypto_kem_enc(uint8_t *ciphertext, uint8_t *shared_secret, const uint8_t *ek) {
    uint8_t message[MLKEM_SEED_BYTES], ek_hash[MLKEM_SEED_BYTES];
    if (!passes_modulus_check(ek) || randombytes(message, sizeof message) != 0) {
        return -1;
    }
    sha3_256(ek_hash, ek, MLKEM_EK_BYTES);
    encapsulate(ciphertext, shared_secret, ek, ek_hash, message);
    wipe(message, sizeof message);
    return 0;
}

int crypto_kem_enc_derand(uint8_t *ciphertext, uint8_t *shared_secret, const uint8_t *ek,
                          const uint8_t *coins) {
    if (!passes_modulus_check(ek)) {
        return -1;
    }
    uint8_t digest[MLKEM_SEED_BYTES];
    sha3_256(digest, ek, MLKEM_EK_BYTES);
    encapsulate(ciphertext, shared_secret, ek, digest, coins);
    return 0;
}

/* Algorithms 21 and 18, ML-KEM.Decaps. */
int crypto_kem_dec(uint8_t *shared_secret, const uint8_t *ciphertext, const uint8_t *dk) {
    if (!passes_hash_check(dk)) {
        return -1;
    }
    uint8_t message[MLKEM_SEED_BYTES], key[MLKEM_SEED_BYTES], expected[MLKEM_CIPHERTEXT_BYTES];
    mlkem_pke_decrypt(message, dk, ciphertext);
    encapsulate(expected, key, dk + DK_EK, dk + DK_HASH, message);

    /* Whether the ciphertext was rejected is itself a secret (section 6.3). */
    uint8_t accepted = (uint8_t)~difference_mask(ciphertext, expected, sizeof expected);
    derive_rejection_key(shared_secret, dk + DK_Z, ciphertext);
    copy_if(accepted, shared_secret, key, sizeof key);

    wipe(message, sizeof message);
    wipe(key, sizeof key);
    wipe(expected, sizeof expected);
    return 0;
}
