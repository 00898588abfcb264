#include "sample.h"

#include "bit_packing.h"
#include "residues.h"

/* In August 2025, each read of a stream ran on to a multiple of eight bytes. */
#define READ_BYTES(wanted) (PQFARM_HQC_AUGUST ? ((wanted) + 7) & ~7u : (wanted))

/* Then, too, a read held a vector's worth of draws, each with its high byte first. */
enum { DRAWS_A_READ = PQFARM_HQC_AUGUST ? HQC_KEY_WEIGHT : 1, LOW = PQFARM_HQC_AUGUST ? 2 : 0 };

static uint32_t mask_if_among(uint32_t position, const uint32_t *positions, size_t count) {
    uint32_t found = 0;
    for (size_t i = 0; i < count; i++) {
        found |= mask_if_equal(position, positions[i]);
    }
    return found;
}

void hqc_sample_uniform(sparse_vector *v, shake256incctx *stream) {
    uint8_t bytes[READ_BYTES(3 * DRAWS_A_READ)];
    for (v->weight = 0; v->weight < HQC_KEY_WEIGHT;) {
        shake256_inc_squeeze(bytes, sizeof bytes, stream);
        for (size_t i = 0; i < DRAWS_A_READ && v->weight < HQC_KEY_WEIGHT; i++) {
            const uint8_t *at = bytes + 3 * i;
            uint32_t draw = at[LOW] | (uint32_t)at[1] << 8 | (uint32_t)at[2 - LOW] << 16;
            uint32_t position = residue(draw, MODULUS(HQC_N));
            uint32_t is_new = ~mask_if_among(position, v->positions, v->weight);
            v->positions[v->weight] = position;
            /* Public: the odds of a discard are the same whichever positions are kept. */
            v->weight += reveal(is_new & mask_if_negative(draw - HQC_DRAW_LIMIT));
        }
    }
    wipe(bytes, sizeof bytes);
}

/* Sendrier's sampler: a draw is scaled to [i, n), and gives way to i if a later one took it. */
void hqc_sample_sparse(sparse_vector *v, size_t weight, shake256incctx *stream) {
    uint8_t bytes[READ_BYTES(4 * HQC_NOISE_WEIGHT)];
    shake256_inc_squeeze(bytes, READ_BYTES(4 * weight), stream);
    v->weight = weight;
    for (uint32_t i = (uint32_t)weight; i-- > 0;) {
        uint32_t position = i + (uint32_t)((uint64_t)load_32(bytes + 4 * i) * (HQC_N - i) >> 32);
        uint32_t taken = mask_if_among(position, v->positions + i + 1, weight - i - 1);
        v->positions[i] = choose(taken, i, position);
    }
    wipe(bytes, sizeof bytes);
}
