/* How seeds become vectors in the HQC of 2025. */
#ifndef HQC_SAMPLE_H
#define HQC_SAMPLE_H

#include "secret.h"
#include "shake_spans.h"
#include "vector.h"

/* Draws of 24 bits from here up are discarded, so that those below are uniform modulo n. */
#define HQC_DRAW_LIMIT ((1u << 24) / HQC_N * HQC_N)

/* For x and y: exactly uniform, by rejection. */
void hqc_sample_uniform(sparse_vector *v, shake256incctx *stream);

/* For r1, r2 and e, where even the number of draws would tell of the message. */
void hqc_sample_sparse(sparse_vector *v, size_t weight, shake256incctx *stream);

enum { EXPANSION_DOMAIN = 1 };

static inline void start_expanding(shake256incctx *stream, const uint8_t *seed) {
    start_shake256(stream, SPANS({seed, HQC_SEED_BYTES}, ONE_BYTE(EXPANSION_DOMAIN)));
}

static inline void expand_key(sparse_vector xy[SECRETS], const uint8_t *seed) {
    shake256incctx stream;
    start_expanding(&stream, seed);
    hqc_sample_uniform(&xy[Y], &stream);
    hqc_sample_uniform(&xy[X], &stream);
    wipe(&stream, sizeof stream);
}

static inline void expand_noise(sparse_vector noise[NOISES], const uint8_t *theta) {
    shake256incctx stream;
    start_expanding(&stream, theta);
    hqc_sample_sparse(&noise[R2], HQC_NOISE_WEIGHT, &stream);
    hqc_sample_sparse(&noise[E], HQC_NOISE_WEIGHT, &stream);
    hqc_sample_sparse(&noise[R1], HQC_NOISE_WEIGHT, &stream);
    wipe(&stream, sizeof stream);
}

#endif
