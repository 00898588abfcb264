/* How seeds become vectors. The HQC of 2025 has its own form of this file. */
#ifndef HQC_SAMPLE_H
#define HQC_SAMPLE_H

#include "secret.h"
#include "shake_spans.h"
#include "vector.h"

void hqc_sample_sparse(sparse_vector *v, size_t weight, shake256incctx *stream);

enum { EXPANSION_DOMAIN = 2 };

static inline void start_expanding(shake256incctx *stream, const uint8_t *seed) {
    start_shake256(stream, SPANS({seed, HQC_SEED_BYTES}, ONE_BYTE(EXPANSION_DOMAIN)));
}

static inline void expand_sparse(sparse_vector *vectors, size_t count, size_t weight,
                                 const uint8_t *seed) {
    shake256incctx stream;
    start_expanding(&stream, seed);
    for (size_t i = 0; i < count; i++) {
        hqc_sample_sparse(&vectors[i], weight, &stream);
    }
    wipe(&stream, sizeof stream);
}

static inline void expand_key(sparse_vector xy[SECRETS], const uint8_t *seed) {
    expand_sparse(xy, SECRETS, HQC_KEY_WEIGHT, seed);
}

static inline void expand_noise(sparse_vector noise[NOISES], const uint8_t *theta) {
    expand_sparse(noise, NOISES, HQC_NOISE_WEIGHT, theta);
}

#endif
