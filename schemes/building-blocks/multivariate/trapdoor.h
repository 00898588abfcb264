/* The oil and vinegar trapdoor: the public map is zero on the span of the columns of [O; I]. */
#ifndef MULTIVARIATE_TRAPDOOR_H
#define MULTIVARIATE_TRAPDOOR_H

#include "params.h"
#include "vectors.h"

typedef struct {
    uint8_t public_seed[PUBLIC_SEED_BYTES];
    /* The columns of O, as scalars. */
    uint8_t oil[MQ_OIL][MQ_VINEGAR];
} trapdoor;

/* The vinegar of one attempt, and what it leaves of the map. */
typedef struct {
    uint8_t vinegar[MQ_K][MQ_VINEGAR];
    /* For each v_i, the entries of v_i^T L, where L = (P1 + P1^T) O + P2. */
    uint8_t linear[MQ_K][ENTRIES(MQ_OIL)];
    /* At [i][i], v_i^T P1 v_i. For j < i, v_i^T (P1 + P1^T) v_j. */
    uint8_t constant[MQ_K][MQ_K][ENTRY_BYTES];
} attempt;

void expand_trapdoor(trapdoor *key, const uint8_t seed[SECRET_SEED_BYTES]);

/* P3 = Upper(O^T (P1 O + P2)) is a sum over the rows of [P1 P2]. This adds one row's share, and
 * leaves that row of P1 O + P2 where the row of P2 was. */
void add_row_to_p3(uint8_t p3[P3_BYTES], uint8_t *entries, const trapdoor *key, size_t row);

/* The public seed and then P3. */
void make_compact_public_key(uint8_t *pk, const uint8_t seed[SECRET_SEED_BYTES]);

/* Fills in the rest of an attempt from its vinegar. */
void linearise(attempt *terms, const trapdoor *key);

/* Packs (v_i + O x_i, x_i) for each i. */
void encode_inputs(uint8_t inputs[INPUT_BYTES], const trapdoor *key, const attempt *terms,
                   const uint8_t x[MQ_UNKNOWNS]);

#endif
