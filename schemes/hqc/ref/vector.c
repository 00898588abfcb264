#include "vector.h"

#include <string.h>

#include "bit_packing.h"
#include "masks.h"

/* A position is in word position / 32, and that number is below twice this power of two. */
enum { LONGEST_JUMP = HQC_WORDS > 1024 ? 1024 : 512 };
_Static_assert(HQC_WORDS <= 2 * LONGEST_JUMP, "the jumps reach every word");

void hqc_load(dense_vector v, const uint8_t bytes[HQC_VECTOR_BYTES]) {
    uint8_t *own_bytes = memmove(v, bytes, HQC_VECTOR_BYTES);
    memset(own_bytes + HQC_VECTOR_BYTES, 0, sizeof(dense_vector) - HQC_VECTOR_BYTES);
    for (size_t i = 0; i < HQC_WORDS; i++) {
        v[i] = load_32(own_bytes + 4 * i);
    }
}

void hqc_store(uint8_t *bytes, const dense_vector v, size_t length) {
    for (size_t i = 0; i < length; i++) {
        bytes[i] = (uint8_t)(v[i / 4] >> 8 * (i % 4));
    }
    if (length == HQC_VECTOR_BYTES) {
        bytes[length - 1] &= (1 << HQC_N % 8) - 1;
    }
}

void hqc_sample_dense(dense_vector v, shake256incctx *stream) {
    shake256_inc_squeeze((uint8_t *)v, HQC_VECTOR_BYTES, stream);
    hqc_load(v, (uint8_t *)v);
}

void hqc_add_sparse(dense_vector sum, const sparse_vector *term) {
    for (size_t k = 0; k < term->weight; k++) {
        uint32_t word = term->positions[k] >> 5, bit = 1u << (term->positions[k] & 31);
        for (uint32_t i = 0; i < HQC_WORDS; i++) {
            sum[i] ^= bit & mask_if_equal(i, word);
        }
    }
}

/* A barrel shifter: leaves words `skip` to `skip` + HQC_WORDS of the source in the window, by
 * jumping or not jumping each power of two in turn. */
static void slide(uint32_t *window, const uint32_t *source, uint32_t skip) {
    for (size_t jump = LONGEST_JUMP; jump > 0; jump >>= 1, source = window) {
        uint32_t jumps = mask_if_nonzero(skip & (uint32_t)jump);
        for (size_t i = 0; i < HQC_WORDS + jump; i++) {
            window[i] = choose(jumps, source[i + jump], source[i]);
        }
    }
}

/* x^p v is the n bits from bit n - p of v written out twice. */
void hqc_multiply(dense_vector v, const sparse_vector *factor) {
    uint32_t twice[HQC_WORDS + 2 * LONGEST_JUMP] = {0}, window[HQC_WORDS + LONGEST_JUMP];
    v[HQC_WORDS - 1] &= (1u << HQC_N % 32) - 1;
    for (size_t i = 0; i < HQC_WORDS; i++) {
        twice[i] |= v[i];
        twice[HQC_WORDS - 1 + i] |= v[i] << HQC_N % 32;
        twice[HQC_WORDS + i] = v[i] >> (32 - HQC_N % 32);
    }
    memset(v, 0, sizeof(dense_vector));
    for (size_t k = 0; k < factor->weight; k++) {
        uint32_t start = HQC_N - factor->positions[k], shift = start & 31;
        slide(window, twice, start >> 5);
        for (size_t i = 0; i < HQC_WORDS; i++) {
            /* In two steps, since a shift by 32 is undefined. */
            v[i] ^= window[i] >> shift | window[i + 1] << 1 << (31 - shift);
        }
    }
    wipe(window, sizeof window);
}
