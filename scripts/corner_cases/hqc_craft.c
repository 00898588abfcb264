/* The edges of HQC that an honest exchange never meets, or too seldom for the search. */
#define _GNU_SOURCE
#include <stdio.h>

#include "api.h"
#include "binary_field.h"
#include "cases.h"
#include "hqc_draws.h"
#include "reed_muller.h"
#include "reed_solomon.h"

enum { PARITY = HQC_N1 - HQC_MESSAGE_BYTES, CAPACITY = PARITY / 2, MOST_SEEDS = 4000000 };

static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES], *const s = pk + HQC_SEED_BYTES;
static uint8_t ciphertext[CRYPTO_CIPHERTEXTBYTES];

/* What the decoders met in the last decapsulation. */
static uint8_t encoded[HQC_N1], sent[HQC_N1];
static uint32_t blocks[HQC_N1][HQC_BLOCK_WORDS];
static element errors[HQC_N1];
static unsigned decoded, wrong;

__typeof__(hqc_reed_solomon_encode) __real_hqc_reed_solomon_encode;
void __wrap_hqc_reed_solomon_encode(uint8_t word[HQC_N1],
                                    const uint8_t message[HQC_MESSAGE_BYTES]) {
    __real_hqc_reed_solomon_encode(word, message);
    memcpy(encoded, word, HQC_N1);
}

__typeof__(hqc_reed_muller_decode) __real_hqc_reed_muller_decode;
uint8_t __wrap_hqc_reed_muller_decode(const uint32_t block[HQC_BLOCK_WORDS]) {
    uint8_t byte = __real_hqc_reed_muller_decode(block);
    memcpy(blocks[decoded], block, sizeof blocks[0]);
    errors[decoded] = byte ^ sent[decoded];
    wrong += errors[decoded++] != 0;
    return byte;
}

/* Set while only the sampler's draws are of interest. */
static bool is_sampling;

__typeof__(hqc_multiply) __real_hqc_multiply;
void __wrap_hqc_multiply(dense_vector v, const sparse_vector *factor) {
    if (!is_sampling) {
        __real_hqc_multiply(v, factor);
    }
}

__typeof__(hqc_sample_dense) __real_hqc_sample_dense;
void __wrap_hqc_sample_dense(dense_vector v, shake256incctx *stream) {
    if (!is_sampling) {
        __real_hqc_sample_dense(v, stream);
    }
}

void __wrap_hqc_add_sparse(dense_vector sum, const sparse_vector *term) {
    for (size_t i = 0; i < term->weight; i++) {
        sum[term->positions[i] / 32] ^= 1u << term->positions[i] % 32;
    }
}

/* Returns whether the secrets agree. */
static bool exchange(uint32_t seed) {
    uint8_t secrets[2][CRYPTO_BYTES];
    use_seed(seed);
    crypto_kem_enc(ciphertext, secrets[0], pk);
    memcpy(sent, encoded, sizeof sent);
    decoded = wrong = 0;
    crypto_kem_dec(secrets[1], ciphertext, sk);
    return memcmp(secrets[0], secrets[1], CRYPTO_BYTES) == 0;
}

static int distance(size_t block, unsigned byte) {
    uint32_t noise[HQC_BLOCK_WORDS];
    memcpy(noise, blocks[block], sizeof noise);
    hqc_reed_muller_add(noise, (uint8_t)byte);
    int weight = 0;
    for (size_t i = 0; i < HQC_BLOCK_WORDS; i++) {
        weight += __builtin_popcount(noise[i]);
    }
    return weight;
}

/* The blocks in which the byte that was sent is nearest together with another, and won or lost. */
static unsigned ties(bool won) {
    unsigned count = 0;
    for (size_t i = 0; i < HQC_N1; i++) {
        int own = distance(i, sent[i]);
        bool is_tied = !won && errors[i] && distance(i, sent[i] ^ errors[i]) == own;
        for (unsigned byte = 0; won && !errors[i] && byte < 256; byte++) {
            is_tied |= byte != sent[i] && distance(i, byte) == own;
        }
        count += is_tied;
    }
    return count;
}

static bool message_is_hit(void) {
    element any = 0;
    for (size_t i = PARITY; i < HQC_N1; i++) {
        any |= errors[i];
    }
    return any != 0;
}

static bool at_capacity(void) {
    return wrong == CAPACITY && errors[0] && errors[HQC_N1 - 1] && !ties(true);
}

static bool with_zero_syndrome(void) {
    return wrong <= CAPACITY && field_evaluate(errors, HQC_N1, 2) == 0 && !ties(true);
}

static bool decided_by_tie(void) {
    return wrong == CAPACITY && !ties(false) && ties(true);
}

static bool below_capacity(void) {
    return wrong == CAPACITY - 1 && errors[PARITY - 1] && errors[PARITY] && !ties(true);
}

/* Decapsulation rejects every ciphertext but an honest one, however it decodes, and honest noise
 * hardly ever spoils two bytes. So x gets more weight, until it spoils as many as the code mends.
 */
static void make_noisy_key(void) {
    enum { TRIALS = 8, STRIDE = 7919 };
    crypto_kem_keypair(pk, sk);
    uint8_t *own_pk = memmem(sk, sizeof sk, pk, sizeof pk);
    for (unsigned added = 1, total = 0; total < TRIALS * (CAPACITY - 1); added++) {
        unsigned position = added * added * STRIDE % HQC_N;
        s[position / 8] ^= (uint8_t)(1 << position % 8);
        memcpy(own_pk, pk, sizeof pk);
        total = 0;
        for (uint32_t seed = 0; seed < TRIALS; seed++) {
            exchange(seed);
            total += wrong;
        }
    }
}

static void craft_decoding(bool (*is_met)(void), const char *format, unsigned count) {
    char words[160];
    snprintf(words, sizeof words, format, count);
    for (uint32_t seed = 0; !(exchange(seed) && message_is_hit() && is_met()); seed++) {
        require(seed < MOST_SEEDS, words);
    }
    print_field("pk", pk, sizeof pk);
    print_field("sk", sk, sizeof sk);
    /* Some code returns -1 when it fails to decode, so a refusal cannot be allowed. */
    print_case("encaps decaps", false, "an honest ciphertext, under a noisy key, %s", words);
}

static void craft_honest_error(void) {
    uint32_t seed = 0;
    do {
        require(seed < MOST_SEEDS, "an honest error");
        use_seed(seed);
        crypto_kem_keypair(pk, sk);
    } while (!(exchange(seed++) && wrong == 1 && message_is_hit() && !ties(false)));
    print_case("keypair encaps decaps", false,
               "an honest ciphertext in which Reed-Solomon must correct one byte of the message");
}

#if IS_OF_2025
static uint32_t wanted_draw;
static bool is_drawn;

__typeof__(hqc_sample_uniform) __real_hqc_sample_uniform;
void __wrap_hqc_sample_uniform(sparse_vector *v, shake256incctx *stream) {
    shake256incctx before = *stream;
    __real_hqc_sample_uniform(v, stream);
    uint32_t draws[MOST_DRAWS];
    size_t count = is_sampling ? peek_draws(draws, v, before) : 0;
    is_drawn |= place_among(wanted_draw, draws, count) < count;
}

static void craft_draw(uint32_t draw, const char *words) {
    wanted_draw = draw, is_drawn = false, is_sampling = true;
    for (uint32_t seed = 0; !is_drawn; seed++) {
        require(seed < MOST_SEEDS, words);
        use_seed(seed);
        crypto_kem_keypair(pk, sk);
    }
    is_sampling = false;
    print_case("keypair", false, "a seed from which the key's sampler draws %u, %s", draw, words);
}
#endif

static void craft_public_key(uint8_t byte, const char *words) {
    memset(s, byte, HQC_VECTOR_BYTES);
    s[HQC_VECTOR_BYTES - 1] &= (1 << HQC_N % 8) - 1;
    print_field("pk", pk, sizeof pk);
    print_case("encaps", false, "a public key whose s is all %s", words);
}

static void craft_ciphertext(uint8_t byte, const char *words) {
    memset(ciphertext, byte, sizeof ciphertext);
    print_field("ct", ciphertext, sizeof ciphertext);
    print_invalid();
    print_case("keypair decaps", false, "a ciphertext of all %s", words);
}

/* The most telling come first, as slow code gets few on a board. */
void craft_cases(void) {
    make_noisy_key();
    craft_decoding(at_capacity,
                   "with %u wrong bytes, the most that Reed-Solomon corrects, the first and the "
                   "last among them",
                   CAPACITY);
    craft_decoding(
        decided_by_tie,
        "with %u wrong bytes and a tie in Reed-Muller, which the smallest index must win",
        CAPACITY);
    craft_decoding(with_zero_syndrome, "with up to %u wrong bytes and a first syndrome of 0",
                   CAPACITY);
    craft_decoding(below_capacity,
                   "with %u wrong bytes, the last of the parity and the first of the message "
                   "among them",
                   CAPACITY - 1);
    craft_honest_error();
    print_flip(HQC_N);
    print_case("keypair encaps decaps", false, "a ciphertext with a bit set in the padding of u");
#if IS_OF_2025
    craft_draw(HQC_DRAW_LIMIT - 1, "the largest that it keeps");
    craft_draw(HQC_DRAW_LIMIT, "the smallest that it discards");
#endif
    craft_public_key(0x00, "zeros");
    craft_public_key(0xFF, "ones");
    craft_ciphertext(0x00, "zeros");
    craft_ciphertext(0xFF, "ones");
}
