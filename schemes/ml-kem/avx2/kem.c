/* The Fujisaki-Okamoto transform (FIPS 203, sections 6 and 7), in an order that lets hashes run
 * side by side. G is SHA3-512; all else waits for it, so it runs alone. */
#include "api.h"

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

/* The secrets of algorithm 17, whose first line is (key, r) = G(message || ek_hash). */
typedef struct {
    uint8_t message[MLKEM_SEED_BYTES], ek_hash[MLKEM_SEED_BYTES];
    uint8_t key[MLKEM_SEED_BYTES], r[MLKEM_SEED_BYTES];
    encryption_noise noise;
} encapsulation;

/* Runs what is queued already along with the noise. */
static void encapsulate(uint8_t *ciphertext, encapsulation *secret, const expanded_key *key,
                        batch *queue) {
    uint8_t *pairs = (uint8_t *)secret;
    sha3_512(pairs + offsetof(encapsulation, key), pairs, 2 * MLKEM_SEED_BYTES);
    mlkem_queue_noise(queue, &secret->noise, secret->r);
    mlkem_run(queue);
    mlkem_pke_encrypt(ciphertext, key, secret->message, &secret->noise);
}

/* 0xFF if the two are equal, and otherwise 0. The length is a multiple of a vector's. */
static uint8_t equality_mask(const uint8_t *a, const uint8_t *b, size_t length) {
    vector difference = _mm256_setzero_si256();
    for (size_t at = 0; at < length; at += sizeof difference) {
        difference |=
            _mm256_loadu_si256((const void *)(a + at)) ^ _mm256_loadu_si256((const void *)(b + at));
    }
    uint32_t unequal = ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(difference, all(0)));
    return (uint8_t)value_barrier((uint32_t)(((uint64_t)value_barrier(unequal) - 1) >> 32));
}

/* Algorithm 16, from d || z, which it overwrites. */
static inline __attribute__((always_inline)) void generate(uint8_t *ek, uint8_t *dk,
                                                           uint8_t *seeds) {
    memcpy(dk + DK_Z, seeds + MLKEM_SEED_BYTES, MLKEM_SEED_BYTES);

    /* (rho, sigma) = G(d || k), in place (algorithm 13, line 1). */
    seeds[MLKEM_SEED_BYTES] = MLKEM_K;
    sha3_512(seeds, seeds, MLKEM_SEED_BYTES + 1);
    crypto_declassify(seeds, MLKEM_SEED_BYTES);
    mlkem_pke_keygen(ek, dk, seeds);
    memcpy(ek + MLKEM_VECTOR_BYTES, seeds, MLKEM_SEED_BYTES);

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

/* Algorithm 20, ML-KEM.Encaps, after the modulus check of section 7.2. */
int crypto_kem_enc(uint8_t *ciphertext, uint8_t *shared_secret, const uint8_t *ek) {
    encapsulation secret;
    expanded_key key;
    batch queue;
    queue.count = 0;
    mlkem_queue_h(&queue, secret.ek_hash, ek);
    mlkem_queue_key(&queue, &key, ek);
    if (!mlkem_is_canonical(key.rows[MLKEM_K]) ||
        randombytes(secret.message, sizeof secret.message) != 0) {
        return -1;
    }
    mlkem_run(&queue);
    encapsulate(ciphertext, &secret, &key, &queue);
    memcpy(shared_secret, secret.key, sizeof secret.key);
    wipe(&secret, sizeof secret);
    return 0;
}

int crypto_kem_enc_derand(uint8_t *ciphertext, uint8_t *shared_secret, const uint8_t *ek,
                          const uint8_t *coins) {
    encapsulation given;
    expanded_key expanded;
    batch hashes;
    hashes.count = 0;
    mlkem_queue_h(&hashes, given.ek_hash, ek);
    mlkem_queue_key(&hashes, &expanded, ek);
    if (!mlkem_is_canonical(expanded.rows[MLKEM_K])) {
        return -1;
    }
    memcpy(given.message, coins, sizeof given.message);
    mlkem_run(&hashes);
    encapsulate(ciphertext, &given, &expanded, &hashes);
    memcpy(shared_secret, given.key, sizeof given.key);
    wipe(&given, sizeof given);
    return 0;
}

/* Algorithms 21 and 18, ML-KEM.Decaps. The hash for the check of section 7.3 runs along with the
 * others, so that check comes last: after the work, but before any output. */
int crypto_kem_dec(uint8_t *shared_secret, const uint8_t *ciphertext, const uint8_t *dk) {
    struct {
        encapsulation again;
        uint8_t expected[MLKEM_CIPHERTEXT_BYTES], answer[MLKEM_SEED_BYTES];
    } secret;
    uint8_t true_hash[MLKEM_SEED_BYTES];
    expanded_key key;
    batch queue;
    queue.count = 0;
    mlkem_queue_h(&queue, true_hash, dk + DK_EK);
    mlkem_queue_j(&queue, secret.answer, dk + DK_Z, ciphertext);
    mlkem_queue_key(&queue, &key, dk + DK_EK);

    mlkem_pke_decrypt(secret.again.message, dk, ciphertext);
    memcpy(secret.again.ek_hash, dk + DK_HASH, MLKEM_SEED_BYTES);
    encapsulate(secret.expected, &secret.again, &key, &queue);

    /* Whether the ciphertext was rejected is itself a secret (section 6.3). */
    uint8_t accepted = equality_mask(ciphertext, secret.expected, sizeof secret.expected);
    copy_if(accepted, secret.answer, secret.again.key, MLKEM_SEED_BYTES);

    bool is_sound = equality_mask(true_hash, dk + DK_HASH, sizeof true_hash);
    if (is_sound) {
        memcpy(shared_secret, secret.answer, MLKEM_SEED_BYTES);
    }
    wipe(&secret, sizeof secret);
    return is_sound ? 0 : -1;
}
