/* The definitions of FIPS 204, as plainly as they can be written, and inputs to try them on. */
#include <stdbool.h>
#include <string.h>

#include "poly.h"

enum { N = MLDSA_N, Q = MLDSA_Q, GAMMA2 = MLDSA_GAMMA2, RANDOM = 18, PATTERNS };

#define EACH(i) for (unsigned i = 0; i < N; i++)

static int32_t residue(int64_t a) {
    return (int32_t)((a % Q + Q) % Q);
}

/* The two extremes, in runs of each power of two and with either first; or random values. */
static void fill(poly *f, unsigned pattern, int32_t low, int32_t high) {
    static uint32_t state = 1;
    EACH(i) {
        state = state * 1664525 + 1013904223;
        const int32_t any = low + (int32_t)((uint64_t)state * (uint32_t)(high - low + 1) >> 32);
        f->coefficients[i] = pattern == RANDOM                  ? any
                             : (i >> pattern / 2 ^ pattern) & 1 ? low
                                                                : high;
    }
}

static bool is_within(const poly *f, int32_t bound) {
    bool within = true;
    EACH(i) {
        within &= -bound <= f->coefficients[i] && f->coefficients[i] <= bound;
    }
    return within;
}

/* Whether f = factor g. */
static bool is_multiple(const poly *f, int64_t factor, const poly *g) {
    bool equal = true;
    EACH(i) {
        equal &= residue(f->coefficients[i] - factor * g->coefficients[i]) == 0;
    }
    return equal;
}

static int64_t zeta(unsigned m) {
    int64_t result = 1;
    for (unsigned bit = 0; bit < 8; bit++) {
        result = residue(result * result * (m >> bit & 1 ? 1753 : 1));
    }
    return result;
}

/* Algorithm 41. */
static void plain_ntt(poly *f) {
    int32_t *w = f->coefficients;
    for (unsigned len = 128, m = 1; len >= 1; len /= 2) {
        for (unsigned start = 0; start < N; start += 2 * len) {
            const int64_t z = zeta(m++);
            for (unsigned j = start; j < start + len; j++) {
                const int64_t t = z * w[j + len];
                w[j + len] = residue(w[j] - t);
                w[j] = residue(w[j] + t);
            }
        }
    }
}

/* Algorithm 36. */
static int32_t plain_decompose(int32_t *r0, int32_t r) {
    r = (r % Q + Q) % Q;
    *r0 = r % (2 * GAMMA2);
    *r0 -= *r0 > GAMMA2 ? 2 * GAMMA2 : 0;
    if (r - *r0 == Q - 1) {
        --*r0;
        return 0;
    }
    return (r - *r0) / (2 * GAMMA2);
}

/* Field i of algorithm 16's output. */
static int32_t field_at(const uint8_t *bytes, unsigned bits, unsigned i) {
    int32_t field = 0;
    for (unsigned bit = 0, at = i * bits; bit < bits; bit++, at++) {
        field |= (bytes[at / 8] >> at % 8 & 1) << bit;
    }
    return field;
}
