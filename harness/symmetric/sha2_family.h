/* All of SHA-2 that is the same for both sizes of word (FIPS 180-4). A file defines WORD_BITS,
 * includes this, and then supplies the constants and the four sigma functions. */
#ifndef PQFARM_SHA2_FAMILY_H
#define PQFARM_SHA2_FAMILY_H

#include "replaceable.h"
#include "sha2.h"
#include "sha2_private.h"
#include "words.h"

#if WORD_BITS == 32
typedef uint32_t word;
enum { ROUNDS = 64 };
#define load_word load_big32
#define store_word store_big32
#else
typedef uint64_t word;
enum { ROUNDS = 80 };
#define load_word load_big64
#define store_word store_big64
#endif

enum {
    WORD_BYTES = WORD_BITS / 8,
    BLOCK_BYTES = 16 * WORD_BYTES,
    LENGTH_BYTES = 2 * WORD_BYTES, /* the field that ends the padding */
    COUNT_OFFSET = 8 * WORD_BYTES, /* in a context */
};

static const word round_constants[ROUNDS];
INLINED word big_sigma0(word x);
INLINED word big_sigma1(word x);
INLINED word small_sigma0(word x);
INLINED word small_sigma1(word x);

INLINED word rotate_right(word x, unsigned bits) {
    return x >> bits | x << (WORD_BITS - bits);
}

/* Step 3 of section 6.2.2. The variables a to h stay where they are, and their names move. */
INLINED void apply_round(word v[8], unsigned round, word addend) {
    word *d = &v[(3 - round) % 8], *h = &v[(7 - round) % 8];
    const word a = v[(0 - round) % 8], b = v[(1 - round) % 8], c = v[(2 - round) % 8];
    const word e = v[(4 - round) % 8], f = v[(5 - round) % 8], g = v[(6 - round) % 8];
    const word choice = g ^ (e & (f ^ g));
    const word majority = b ^ ((a ^ b) & (b ^ c));
    const word t1 = *h + addend + choice + big_sigma1(e);
    *d += t1;
    *h = t1 + big_sigma0(a) + majority;
}

/* Step 1, sixteen words at a time and in place. */
INLINED void advance_schedule(word w[16]) {
#pragma GCC unroll 16
    for (unsigned t = 0; t < 16; t++) {
        w[t] += small_sigma1(w[(t + 14) % 16]) + w[(t + 9) % 16] + small_sigma0(w[(t + 1) % 16]);
    }
}

static void compress(uint8_t *hash, const uint8_t *block) {
    word v[8], w[16];
    for (unsigned i = 0; i < 8; i++) {
        v[i] = load_word(hash + i * WORD_BYTES);
    }
    for (unsigned t = 0; t < 16; t++) {
        w[t] = load_word(block + t * WORD_BYTES);
    }
    for (const word *constants = round_constants;; advance_schedule(w)) {
        /* Keeps the schedule in memory, which leaves the registers to a to h. */
        __asm__("" : "+m"(w));
#pragma GCC unroll 16
        for (unsigned t = 0; t < 16; t++) {
            apply_round(v, t, *constants++ + w[t]);
        }
        if (constants == round_constants + ROUNDS) {
            break;
        }
        __asm__("" : "+m"(w));
    }
    for (unsigned i = 0; i < 8; i++) {
        store_word(hash + i * WORD_BYTES, load_word(hash + i * WORD_BYTES) + v[i]);
    }
}

static void start(uint8_t *context, const word initial[8]) {
    for (unsigned i = 0; i < 8; i++) {
        store_word(context + i * WORD_BYTES, initial[i]);
    }
    store_big64(context + COUNT_OFFSET, 0);
}

static void add_blocks(uint8_t *context, const uint8_t *input, size_t blocks) {
    uint8_t *count = context + COUNT_OFFSET;
    store_big64(count, load_big64(count) + (uint64_t)blocks * BLOCK_BYTES);
    for (; blocks > 0; blocks--, input += BLOCK_BYTES) {
        compress(context, input);
    }
}

/* Section 5.1: a one bit, zeros, and the message's length in bits. */
static void finish(uint8_t *context, const uint8_t *input, size_t length) {
    const uint64_t bits = 8 * (load_big64(context + COUNT_OFFSET) + length);
    const size_t rest = length % BLOCK_BYTES;
    add_blocks(context, input, length / BLOCK_BYTES);

    uint8_t block[BLOCK_BYTES] = {0};
    for (size_t i = 0; i < rest; i++) {
        block[i] = input[length - rest + i];
    }
    block[rest] = 0x80;
    if (rest >= BLOCK_BYTES - LENGTH_BYTES) {
        compress(context, block);
        memset(block, 0, sizeof block);
    }
    store_big64(block + BLOCK_BYTES - 8, bits);
    compress(context, block);
}

#define DEFINE_SHA2(BITS)                                                                          \
    void pqfarm_sha##BITS##_start(uint8_t *hash) {                                                 \
        start(hash, initial_##BITS);                                                               \
    }                                                                                              \
    void pqfarm_sha##BITS##_add_blocks(uint8_t *hash, const uint8_t *input, size_t blocks) {       \
        add_blocks(hash, input, blocks);                                                           \
    }                                                                                              \
    void pqfarm_sha##BITS##_finish(uint8_t *hash, const uint8_t *input, size_t length) {           \
        finish(hash, input, length);                                                               \
    }                                                                                              \
    REPLACEABLE void sha##BITS(uint8_t *digest, const uint8_t *input, size_t length) {             \
        sha##BITS##ctx state;                                                                      \
        start(state.ctx, initial_##BITS);                                                          \
        finish(state.ctx, input, length);                                                          \
        memcpy(digest, state.ctx, BITS / 8);                                                       \
    }                                                                                              \
    REPLACEABLE void sha##BITS##_inc_init(sha##BITS##ctx *state) {                                 \
        start(state->ctx, initial_##BITS);                                                         \
    }                                                                                              \
    REPLACEABLE void sha##BITS##_inc_blocks(sha##BITS##ctx *state, const uint8_t *input,           \
                                            size_t blocks) {                                       \
        add_blocks(state->ctx, input, blocks);                                                     \
    }                                                                                              \
    REPLACEABLE void sha##BITS##_inc_finalize(uint8_t *digest, sha##BITS##ctx *state,              \
                                              const uint8_t *input, size_t length) {               \
        finish(state->ctx, input, length);                                                         \
        memcpy(digest, state->ctx, BITS / 8);                                                      \
    }                                                                                              \
    REPLACEABLE void sha##BITS##_inc_ctx_clone(sha##BITS##ctx *copy,                               \
                                               const sha##BITS##ctx *state) {                      \
        *copy = *state;                                                                            \
    }                                                                                              \
    REPLACEABLE void sha##BITS##_inc_ctx_release(sha##BITS##ctx *state) {                          \
        (void)state;                                                                               \
    }

#endif
