/* The names in comments are those of the draft's section "X-Wing Construction". */
#include "api.h"

#include "base_point.h"

/* ML-KEM's own functions, under names that leave the API's to the hybrid. */
#define crypto_kem_keypair mlkem_keypair
#define crypto_kem_enc mlkem_encapsulate
#define crypto_kem_dec mlkem_decapsulate
#define crypto_kem_keypair_derand mlkem_keypair_derand
#define crypto_kem_enc_derand mlkem_encapsulate_derand
#include "kem.c"
#undef crypto_kem_keypair
#undef crypto_kem_enc
#undef crypto_kem_dec
#undef crypto_kem_keypair_derand
#undef crypto_kem_enc_derand

typedef struct {
    uint8_t ml_kem[MLKEM_DK_BYTES], scalar[X25519_BYTES];
} expanded_key;

/* The combiner's input, in its order. */
typedef struct {
    uint8_t ml_kem_secret[MLKEM_SEED_BYTES], x25519_secret[X25519_BYTES];
    uint8_t ephemeral_point[X25519_BYTES], recipient_point[X25519_BYTES], label[6];
} transcript;

/* expandDecapsulationKey. */
static void expand(uint8_t *pk, expanded_key *key, const uint8_t *sk) {
    uint8_t seeds[2 * MLKEM_SEED_BYTES + X25519_BYTES];
    shake256(seeds, sizeof seeds, sk, CRYPTO_SECRETKEYBYTES);
    mlkem_keypair_derand(pk, key->ml_kem, seeds);
    memcpy(key->scalar, seeds + 2 * MLKEM_SEED_BYTES, X25519_BYTES);
    x25519_multiply_base(pk + MLKEM_EK_BYTES, key->scalar);
    wipe(seeds, sizeof seeds);
}

/* Combiner, of a transcript that has its two secrets. It wipes them. */
static void combine(uint8_t *shared_secret, transcript *t, const uint8_t *ciphertext,
                    const uint8_t *pk) {
    memcpy(t->ephemeral_point, ciphertext + MLKEM_CIPHERTEXT_BYTES, X25519_BYTES);
    memcpy(t->recipient_point, pk + MLKEM_EK_BYTES, X25519_BYTES);
    memcpy(t->label, "\\.//^\\", sizeof t->label);
    sha3_256(shared_secret, (const uint8_t *)t, sizeof *t);
    wipe(t, sizeof *t);
}

int crypto_kem_keypair_derand(uint8_t *pk, uint8_t *sk, const uint8_t *coins) {
    expanded_key key;
    memmove(sk, coins, CRYPTO_SECRETKEYBYTES);
    expand(pk, &key, sk);
    wipe(&key, sizeof key);
    return 0;
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    return randombytes(sk, CRYPTO_SECRETKEYBYTES) == 0 ? crypto_kem_keypair_derand(pk, sk, sk) : -1;
}

int crypto_kem_enc_derand(uint8_t *ciphertext, uint8_t *shared_secret, const uint8_t *pk,
                          const uint8_t *coins) {
    const uint8_t *scalar = coins + MLKEM_SEED_BYTES;
    transcript t;
    if (mlkem_encapsulate_derand(ciphertext, t.ml_kem_secret, pk, coins) != 0) {
        return -1;
    }
    x25519_multiply_base(ciphertext + MLKEM_CIPHERTEXT_BYTES, scalar);
    (void)x25519_agree(t.x25519_secret, pk + MLKEM_EK_BYTES, scalar);
    combine(shared_secret, &t, ciphertext, pk);
    return 0;
}

int crypto_kem_enc(uint8_t *ciphertext, uint8_t *shared_secret, const uint8_t *pk) {
    uint8_t coins[MLKEM_SEED_BYTES + X25519_BYTES];
    if (randombytes(coins, sizeof coins) != 0) {
        return -1;
    }
    int status = crypto_kem_enc_derand(ciphertext, shared_secret, pk, coins);
    wipe(coins, sizeof coins);
    return status;
}

int crypto_kem_dec(uint8_t *shared_secret, const uint8_t *ciphertext, const uint8_t *sk) {
    uint8_t pk[CRYPTO_PUBLICKEYBYTES];
    expanded_key key;
    transcript t;
    expand(pk, &key, sk);
    /* A key that was just made passes ML-KEM's hash check. */
    (void)mlkem_decapsulate(t.ml_kem_secret, ciphertext, key.ml_kem);
    (void)x25519_agree(t.x25519_secret, ciphertext + MLKEM_CIPHERTEXT_BYTES, key.scalar);
    combine(shared_secret, &t, ciphertext, pk);
    wipe(&key, sizeof key);
    return 0;
}
