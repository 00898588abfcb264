/* The edges of FIPS 203 that no search reaches. */
#include <string.h>

#include "api.h"
#include "cases.h"
#include "encode.h"
#include "field.h"
#include "fips202.h"
#include "sample.h"

enum { Q = MLKEM_Q, DK_EK = MLKEM_VECTOR_BYTES, DK_HASH = DK_EK + MLKEM_EK_BYTES };

static uint8_t dk[MLKEM_DK_BYTES], *const ek = dk + DK_EK, ciphertext[MLKEM_CIPHERTEXT_BYTES];

/* In T_q, the pair (k, 0) throughout is the constant k. */
static void fill(uint8_t *vector, unsigned count, int16_t even, int16_t odd) {
    poly f;
    for (unsigned n = 0; n < MLKEM_N; n++) {
        f.coefficients[n] = n % 2 ? odd : even;
    }
    for (unsigned i = 0; i < count; i++) {
        mlkem_encode(vector + i * MLKEM_POLY_BYTES, &f);
    }
}

static void finish_key(void) {
    sha3_256(dk + DK_HASH, ek, MLKEM_EK_BYTES);
    memset(dk + DK_HASH + MLKEM_SEED_BYTES, 'z', MLKEM_SEED_BYTES);
}

/* Section 7.2, and the products of algorithm 11 at their largest. */
static void craft_public_key(int16_t even, int16_t odd, const char *words) {
    fill(ek, MLKEM_K, even, odd);
    print_field("pk", ek, MLKEM_EK_BYTES);
    print_case("encaps", false, "a valid public key whose t is %s", words);
}

static void print_keys(void) {
    print_field("pk", ek, MLKEM_EK_BYTES);
    print_field("sk", dk, sizeof dk);
}

/* Makes t = A s + e, where e's first polynomial is the constant `error`, and the rest is zero. */
static void derive_t(int16_t error) {
    for (unsigned i = 0; i < MLKEM_K; i++) {
        poly t = {0}, a, secret;
        for (unsigned j = 0; j < MLKEM_K; j++) {
            mlkem_sample_matrix_entry(&a, ek + MLKEM_VECTOR_BYTES, i, j);
            mlkem_decode(&secret, dk + j * MLKEM_POLY_BYTES);
            mlkem_multiply_add(&t, &a, &secret);
        }
        mlkem_times_r(&t);
        for (unsigned n = 0; n < MLKEM_N && i == 0; n += 2) {
            t.coefficients[n] = (int16_t)(t.coefficients[n] + error);
        }
        mlkem_encode(ek + i * MLKEM_POLY_BYTES, &t);
    }
    finish_key();
}

static uint16_t wanted;
static bool is_met;

__typeof__(mlkem_compress) __real_mlkem_compress;
void __wrap_mlkem_compress(uint8_t *bytes, const poly *f, unsigned d) {
    for (unsigned n = 0; n < MLKEM_N && d == 1; n++) {
        is_met |= barrett_reduce(f->coefficients[n]) == wanted;
    }
    __real_mlkem_compress(bytes, f, d);
}

/* Algorithm 15, line 7. An altered ciphertext is rejected however it decrypts, so only an honest
 * one shows a bit that is rounded wrongly. Honest noise is far too small, so the key has more. */
static void craft_decryption(uint16_t value, const char *words) {
    uint8_t sent[MLKEM_SEED_BYTES], received[MLKEM_SEED_BYTES];
    wanted = value;
    for (uint32_t number = 0;; number++) {
        require(number < 100000, words);
        use_seed(number);
        is_met = false;
        crypto_kem_enc(ciphertext, sent, ek);
        crypto_kem_dec(received, ciphertext, dk);
        if (is_met && memcmp(sent, received, sizeof sent) == 0) {
            break;
        }
    }
    print_keys();
    print_case("encaps decaps", true, "a noisy key with which decryption meets %u, %s", value,
               words);
}

static void craft_ciphertext(uint8_t byte, const char *words) {
    memset(ciphertext, byte, sizeof ciphertext);
    print_field("sk", dk, sizeof dk);
    print_field("ct", ciphertext, sizeof ciphertext);
    print_case("decaps", false, "a ciphertext whose coefficients are all %s", words);
}

void craft_cases(void) {
    craft_public_key(0, 0, "0 throughout");
    craft_public_key(Q - 1, Q - 1, "q - 1 throughout");
    craft_public_key(Q - 1, 0, "q - 1 and 0 in turn");
    craft_public_key(Q / 2, Q / 2 + 1, "(q - 1) / 2 and (q + 1) / 2 in turn");

    derive_t(0);
    print_keys();
    print_case("encaps decaps", false, "a valid key whose s and e are zero");
    fill(dk, MLKEM_K, Q - 1, 0);
    derive_t(0);
    print_keys();
    print_case("encaps decaps", false, "a valid key whose s is q - 1 and 0 in turn");
    craft_ciphertext(0x00, "0");
    craft_ciphertext(0xFF, "the largest");

    /* The largest coefficients of y then come within the rounding of v of a quarter of q. */
    derive_t((Q / 4 - (Q >> (MLKEM_DV + 1)) + 8) / MLKEM_ETA1);
    craft_decryption(Q / 4, "the last residue below q / 4, which is a 0");
    craft_decryption(Q / 4 + 1, "the first residue above q / 4, which is a 1");
    craft_decryption(3 * Q / 4, "the last residue below 3 q / 4, which is a 1");
    craft_decryption(3 * Q / 4 + 1, "the first residue above 3 q / 4, which is a 0");
}
