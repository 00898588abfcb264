/* What HQC's samplers are about to draw from a stream, before any draw is changed or discarded. */
#ifndef CORNERS_HQC_DRAWS_H
#define CORNERS_HQC_DRAWS_H

#include <stdbool.h>

#include "bit_packing.h"
#include "sample.h"

#ifdef HQC_DRAW_LIMIT
#define IS_OF_2025 1
#else
#define IS_OF_2025 0
#endif

/* The index of the first of `count` positions that is the same, or else `count`. */
static inline size_t place_among(uint32_t position, const uint32_t *positions, size_t count) {
    size_t place = 0;
    while (place < count && positions[place] != position) {
        place++;
    }
    return place;
}

static inline void peek_positions(uint32_t *drawn, size_t weight, shake256incctx stream) {
    for (uint32_t i = 0; i < weight; i++) {
        uint8_t bytes[4];
        shake256_inc_squeeze(bytes, sizeof bytes, &stream);
        uint64_t draw = load_32(bytes);
        drawn[i] = i + (uint32_t)(IS_OF_2025 ? draw * (HQC_N - i) >> 32 : draw % (HQC_N - i));
    }
}

#if IS_OF_2025
enum { MOST_DRAWS = 2 * HQC_KEY_WEIGHT };

/* Returns how many draws of 24 bits it took to make v. */
static inline size_t peek_draws(uint32_t draws[MOST_DRAWS], const sparse_vector *v,
                                shake256incctx stream) {
    size_t count = 0;
    for (size_t kept = 0; kept < HQC_KEY_WEIGHT; count++) {
        uint8_t bytes[8] = {0};
        if (PQFARM_HQC_AUGUST && count == HQC_KEY_WEIGHT) {
            shake256_inc_squeeze(bytes, -3 * HQC_KEY_WEIGHT & 7, &stream);
        }
        shake256_inc_squeeze(bytes, 3, &stream);
        uint32_t word = load_32(bytes);
        draws[count] = PQFARM_HQC_AUGUST ? __builtin_bswap32(word) >> 8 : word & 0xFFFFFF;
        kept += draws[count] < HQC_DRAW_LIMIT && draws[count] % HQC_N == v->positions[kept];
    }
    return count;
}
#endif

#endif
