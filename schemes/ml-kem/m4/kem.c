/* The Fujisaki-Okamoto transform (FIPS 203, sections 6 and 7), with no copy of a ciphertext.
 * H is SHA3-256, G is SHA3-512 and J is SHAKE256 (section 4.1). */
#include "api.h"

#include "crypto_declassify.h"
#include "fips202.h"
#include "pke.h"
#include "randombytes.h"
#include "secret.h"
#include "words.h"

/* Where the parts of dk = dk_PKE || ek || H(ek) || z begin (algorithm 16, line 3). */
enum {
    DK_EK = MLKEM_VECTOR_BYTES,
    DK_HASH = DK_EK + MLKEM_EK_BYTES,
    DK_Z = DK_HASH + MLKEM_SEED_BYTES,
};

/* The input of G, and its output. */
typedef struct {
    _Alignas(uint32_t) uint8_t first[MLKEM_SEED_BYTES];
    uint8_t second[MLKEM_SEED_BYTES];
} seed_pair;

/* Algorithm 17 from m || H(ek), which is also lines 6 and 8 of algorithm 18. K replaces m. */
INLINED void encapsulate(ciphertext_sink *sink, seed_pair *pair, const uint8_t *ek) {
    seed_pair key_and_r;
    sha3_512((uint8_t *)&key_and_r, (const uint8_t *)pair, sizeof *pair);
    mlkem_pke_encrypt(sink, ek, pair->first, key_and_r.second);
    copy_words(pair->first, key_and_r.first, MLKEM_SEED_BYTES);
    clear_words(&key_and_r, sizeof key_and_r);
}

/* J(z || c) (algorithm 18, line 7). Inlined, its state would lie under encryption's frame. */
NOT_INLINED void derive_rejection_key(uint8_t *key, const uint8_t *z, const uint8_t *ciphertext) {
    shake256incctx j;
    shake256_inc_init(&j);
    shake256_inc_absorb(&j, z, MLKEM_SEED_BYTES);
    shake256_inc_absorb(&j, ciphertext, MLKEM_CIPHERTEXT_BYTES);
    shake256_inc_finalize(&j);
    shake256_inc_squeeze(key, MLKEM_SEED_BYTES, &j);
    clear_words(&j, sizeof j);
}

/* Algorithm 16, from d || z. */
INLINED void generate(uint8_t *ek, uint8_t *dk, seed_pair *pair) {
    uint8_t *seeds = (uint8_t *)pair;
    copy_words(dk + DK_Z, pair->second, MLKEM_SEED_BYTES);

    /* (rho, sigma) = G(d || k), in place (algorithm 13, line 1). */
    pair->second[0] = MLKEM_K;
    sha3_512(seeds, seeds, MLKEM_SEED_BYTES + 1);
    crypto_declassify(pair->first, MLKEM_SEED_BYTES);
    mlkem_pke_keygen(ek, dk, seeds);
    copy_words(ek + MLKEM_VECTOR_BYTES, pair->first, MLKEM_SEED_BYTES);

    copy_words(dk + DK_EK, ek, MLKEM_EK_BYTES);
    sha3_256(dk + DK_HASH, ek, MLKEM_EK_BYTES);
}

/* Algorithm 19, ML-KEM.KeyGen. */
int crypto_kem_keypair(uint8_t *ek, uint8_t *dk) {
    seed_pair pair;
    if (randombytes((uint8_t *)&pair, sizeof pair) != 0) {
        return -1;
    }
    generate(ek, dk, &pair);
    clear_words(&pair, sizeof pair);
    return 0;
}

int crypto_kem_keypair_derand(uint8_t *ek, uint8_t *dk, const uint8_t *coins) {
    seed_pair copy;
    copy_words(&copy, coins, sizeof copy);
    generate(ek, dk, &copy);
    clear_words(&copy, sizeof copy);
    return 0;
}

/* Algorithm 20, ML-KEM.Encaps, after the modulus check of section 7.2. */
int crypto_kem_enc(uint8_t *ciphertext, uint8_t *shared_secret, const uint8_t *ek) {
    seed_pair pair;
    if (!mlkem_is_canonical(ek) || randombytes(pair.first, MLKEM_SEED_BYTES) != 0) {
        return -1;
    }
    sha3_256(pair.second, ek, MLKEM_EK_BYTES);
    encapsulate(&(ciphertext_sink){.next = ciphertext}, &pair, ek);
    copy_words(shared_secret, pair.first, MLKEM_SEED_BYTES);
    clear_words(&pair, sizeof pair);
    return 0;
}

int crypto_kem_enc_derand(uint8_t *ciphertext, uint8_t *shared_secret, const uint8_t *ek,
                          const uint8_t *coins) {
    if (!mlkem_is_canonical(ek)) {
        return -1;
    }
    seed_pair given;
    copy_words(given.first, coins, MLKEM_SEED_BYTES);
    sha3_256(given.second, ek, MLKEM_EK_BYTES);
    encapsulate(&(ciphertext_sink){.next = ciphertext}, &given, ek);
    copy_words(shared_secret, given.first, MLKEM_SEED_BYTES);
    clear_words(&given, sizeof given);
    return 0;
}

/* Algorithms 21 and 18, ML-KEM.Decaps, after the hash check of section 7.3. */
int crypto_kem_dec(uint8_t *shared_secret, const uint8_t *ciphertext, const uint8_t *dk) {
    seed_pair pair;
    sha3_256(pair.second, dk + DK_EK, MLKEM_EK_BYTES);
    if (difference_of_words(pair.second, dk + DK_HASH, MLKEM_SEED_BYTES) != 0) {
        return -1;
    }
    ciphertext_sink sink = {.expected = ciphertext};
    mlkem_pke_decrypt(pair.first, dk, ciphertext);
    encapsulate(&sink, &pair, dk + DK_EK);

    /* Whether the ciphertext was rejected is itself a secret (section 6.3). Of a word and its
     * negative, one has its top bit set unless both are zero. */
    uint32_t rejected = value_barrier(sink.difference | -sink.difference) >> 31;
    derive_rejection_key(shared_secret, dk + DK_Z, ciphertext);
    copy_if((uint8_t)value_barrier(rejected - 1), shared_secret, pair.first, MLKEM_SEED_BYTES);

    clear_words(&pair, sizeof pair);
    clear_words(&sink, sizeof sink);
    return 0;
}
