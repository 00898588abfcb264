/* HQC-KEM: a salted Fujisaki-Okamoto transform with implicit rejection. H and J are SHA3-256, and
 * G and I are SHA3-512. Each ends its input with a byte of its own. */
#include "api.h"

#include <string.h>

#include "pke.h"
#include "randombytes.h"
#include "sample.h"
#include "secret.h"

enum {
    SK_SEED = HQC_PUBLIC_KEY_BYTES,
    SK_SIGMA = SK_SEED + HQC_SEED_BYTES,
    SK_FIRST_SEED = SK_SIGMA + HQC_MESSAGE_BYTES,
    CIPHERTEXT_SALT = HQC_VECTOR_BYTES + HQC_CODEWORD_BYTES,
};

enum { G_DOMAIN, H_DOMAIN, I_DOMAIN, J_DOMAIN };

static void sha3_256_spans(uint8_t *digest, const span *parts, size_t count) {
    sha3_256incctx state;
    sha3_256_inc_init(&state);
    for (size_t i = 0; i < count; i++) {
        sha3_256_inc_absorb(&state, parts[i].bytes, parts[i].length);
    }
    sha3_256_inc_finalize(digest, &state);
    wipe(&state, sizeof state);
}

static void hash_public_key(uint8_t *pk_hash, const uint8_t *pk) {
    sha3_256_spans(pk_hash, SPANS({pk, HQC_PUBLIC_KEY_BYTES}, ONE_BYTE(H_DOMAIN)));
}

/* What G hashes, and then in its place what G gives. */
typedef union {
    struct {
        uint8_t pk_hash[HQC_HASH_BYTES], message[HQC_MESSAGE_BYTES], salt[HQC_SALT_BYTES], domain;
    } input;
    struct {
        uint8_t key[HQC_HASH_BYTES], theta[HQC_SEED_BYTES];
    } output;
} derivation;

/* Writes u, v and the key. */
static void encapsulate(uint8_t *ciphertext, uint8_t *key, const uint8_t *pk,
                        const uint8_t *pk_hash, const uint8_t *message, const uint8_t *salt) {
    derivation g = {.input.domain = G_DOMAIN};
    memcpy(g.input.pk_hash, pk_hash, sizeof g.input.pk_hash);
    memcpy(g.input.message, message, sizeof g.input.message);
    memcpy(g.input.salt, salt, sizeof g.input.salt);
    sha3_512((uint8_t *)&g.output, (uint8_t *)&g.input, sizeof g.input);
    hqc_pke_encrypt(ciphertext, pk, message, g.output.theta);
    memcpy(key, g.output.key, sizeof g.output.key);
    wipe(&g, sizeof g);
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    if (randombytes(sk + SK_FIRST_SEED, HQC_SEED_BYTES) != 0) {
        return -1;
    }
    /* The first seed expands to a second and sigma, and I of the second gives both of the PKE's. */
    uint8_t seeds[2 * HQC_SEED_BYTES];
    shake256_spans(seeds, HQC_SEED_BYTES + HQC_MESSAGE_BYTES,
                   SPANS({sk + SK_FIRST_SEED, HQC_SEED_BYTES}, ONE_BYTE(EXPANSION_DOMAIN)));
    memcpy(sk + SK_SIGMA, seeds + HQC_SEED_BYTES, HQC_MESSAGE_BYTES);
    seeds[HQC_SEED_BYTES] = I_DOMAIN;
    sha3_512(seeds, seeds, HQC_SEED_BYTES + 1);
    memcpy(sk + SK_SEED, seeds, HQC_SEED_BYTES);
    memcpy(pk, seeds + HQC_SEED_BYTES, HQC_SEED_BYTES);
    wipe(seeds, sizeof seeds);

    hqc_pke_keygen(pk, sk + SK_SEED);
    memcpy(sk, pk, HQC_PUBLIC_KEY_BYTES);
    return 0;
}

int crypto_kem_enc(uint8_t *ciphertext, uint8_t *shared_secret, const uint8_t *pk) {
    uint8_t message[HQC_MESSAGE_BYTES], pk_hash[HQC_HASH_BYTES];
    uint8_t *salt = ciphertext + CIPHERTEXT_SALT;
    if (randombytes(message, sizeof message) != 0 || randombytes(salt, HQC_SALT_BYTES) != 0) {
        return -1;
    }
    hash_public_key(pk_hash, pk);
    encapsulate(ciphertext, shared_secret, pk, pk_hash, message, salt);
    wipe(message, sizeof message);
    return 0;
}

int crypto_kem_dec(uint8_t *shared_secret, const uint8_t *ciphertext, const uint8_t *sk) {
    uint8_t message[HQC_MESSAGE_BYTES], pk_hash[HQC_HASH_BYTES], key[HQC_HASH_BYTES];
    uint8_t expected[CIPHERTEXT_SALT];
    hqc_pke_decrypt(message, sk + SK_SEED, ciphertext);
    hash_public_key(pk_hash, sk);
    encapsulate(expected, key, sk, pk_hash, message, ciphertext + CIPHERTEXT_SALT);

    uint8_t accepted = (uint8_t)~difference_mask(ciphertext, expected, sizeof expected);
    sha3_256_spans(shared_secret,
                   SPANS({pk_hash, sizeof pk_hash}, {sk + SK_SIGMA, HQC_MESSAGE_BYTES},
                         {ciphertext, HQC_CIPHERTEXT_BYTES}, ONE_BYTE(J_DOMAIN)));
    copy_if(accepted, shared_secret, key, sizeof key);
    wipe(message, sizeof message);
    wipe(key, sizeof key);
    wipe(expected, sizeof expected);
    return 0;
}
