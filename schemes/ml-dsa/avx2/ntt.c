/* The NTT in two passes over memory: two layers across the quarters of a polynomial, and six
 * within each quarter, which eight registers hold. T_q is in the standard's order, as A is.
 *
 * Twiddles multiply by Barrett's method: b w - floor(b w' / 2^32) q, with w' = round(2^32 w / q),
 * lies in [0, q) but for an error of |b| q / 2^33. See Becker et al., "Neon NTT: Faster Dilithium,
 * Kyber, and Saber on Cortex-A72 and Apple M1" (TCHES 2022, ePrint 2021/986). */
#include "poly.h"
#include "twiddles.h"

#define UNROLLED _Pragma("GCC unroll 8")

enum { QUARTER = VECTORS / 4 };

typedef struct {
    lanes root, quotient, odd_quotient;
} twiddle;

INLINED twiddle one_twiddle(unsigned index) {
    const lanes quotient = all_lanes(mldsa_quotients[index]);
    return (twiddle){all_lanes(mldsa_roots[index]), quotient, quotient};
}

/* Lane i gets the twiddle at first + order[i]. */
INLINED twiddle twiddles_from(unsigned first, lanes order) {
    const lanes roots = *(const any_lanes *)(mldsa_roots + first);
    const lanes quotients = *(const any_lanes *)(mldsa_quotients + first);
    const lanes quotient = (lanes)_mm256_permutevar8x32_epi32((__m256i)quotients, (__m256i)order);
    return (twiddle){(lanes)_mm256_permutevar8x32_epi32((__m256i)roots, (__m256i)order), quotient,
                     (lanes)odd_lanes((__m256i)quotient)};
}

/* Which of its twiddles each lane takes, in the three layers that lie within a pair of vectors. */
static const lanes ORDERS[3] = {
    {0, 0, 0, 0, 1, 1, 1, 1}, {0, 1, 0, 1, 2, 3, 2, 3}, {0, 1, 2, 3, 4, 5, 6, 7}};

/* With a `rounding` of 2^31 the result is centred on zero. */
INLINED lanes times(lanes b, twiddle w, int64_t rounding) {
    const lanes multiple = high_halves(
        (wide_lanes){_mm256_mul_epi32((__m256i)b, (__m256i)w.quotient) + rounding,
                     _mm256_mul_epi32(odd_lanes((__m256i)b), (__m256i)w.odd_quotient) + rounding});
    const __m256i q = (__m256i)in_register(MLDSA_Q);
    return (lanes)_mm256_sub_epi32(_mm256_mullo_epi32((__m256i)b, (__m256i)w.root),
                                   _mm256_mullo_epi32((__m256i)multiple, q));
}

INLINED void forward(lanes *a, lanes *b, twiddle w) {
    const lanes product = times(*b, w, 0);
    *b = *a - product;
    *a += product;
}

INLINED void backward(lanes *a, lanes *b, twiddle w) {
    const lanes difference = *b - *a;
    *a += *b;
    *b = times(difference, w, 0);
}

/* Two vectors exchange halves, and so hold a layer's low and high inputs. It undoes itself. */
INLINED void exchange_halves(lanes *v) {
    const __m256i a = (__m256i)v[0], b = (__m256i)v[1];
    v[0] = (lanes)_mm256_permute2x128_si256(a, b, 0x20);
    v[1] = (lanes)_mm256_permute2x128_si256(a, b, 0x31);
}

/* A perfect shuffle within halves lines up the next layer. Three of them restore the order. */
INLINED void interleave(lanes *v) {
    const __m256i a = (__m256i)v[0], b = (__m256i)v[1];
    v[0] = (lanes)_mm256_unpacklo_epi32(a, b);
    v[1] = (lanes)_mm256_unpackhi_epi32(a, b);
}

INLINED void deinterleave(lanes *v) {
    const __m256 a = (__m256)v[0], b = (__m256)v[1];
    v[0] = (lanes)_mm256_shuffle_ps(a, b, 0x88);
    v[1] = (lanes)_mm256_shuffle_ps(a, b, 0xDD);
}

/* In a layer whose butterflies span so many vectors, the low input of butterfly i. */
INLINED unsigned low_input(unsigned i, unsigned span) {
    return i / span * 2 * span + i % span;
}

INLINED void transform_quarter(lanes *f, unsigned quarter) {
    lanes v[QUARTER];
    UNROLLED for (unsigned i = 0; i < QUARTER; i++) {
        v[i] = f[i];
    }
    UNROLLED for (unsigned layer = 0; layer < 3; layer++) {
        UNROLLED for (unsigned i = 0; i < 4; i++) {
            const unsigned span = 4 >> layer, low = low_input(i, span);
            forward(v + low, v + low + span, one_twiddle(((4 + quarter) << layer) + i / span));
        }
    }
    UNROLLED for (unsigned layer = 0; layer < 3; layer++) {
        UNROLLED for (unsigned i = 0; i < QUARTER; i += 2) {
            if (layer == 0) {
                exchange_halves(v + i);
            }
            const unsigned first = (32 + QUARTER * quarter + i) << layer;
            forward(v + i, v + i + 1, twiddles_from(first, ORDERS[layer]));
            interleave(v + i);
        }
    }
    UNROLLED for (unsigned i = 0; i < QUARTER; i += 2) {
        exchange_halves(v + i);
        f[i] = v[i];
        f[i + 1] = v[i + 1];
    }
}

void mldsa_ntt(poly *f) {
    const twiddle first = one_twiddle(1), second = one_twiddle(2), third = one_twiddle(3);
    for (lanes *column = f->vectors; column < f->vectors + QUARTER; column++) {
        lanes a = column[0], b = column[QUARTER], c = column[2 * QUARTER], d = column[3 * QUARTER];
        forward(&a, &c, first);
        forward(&b, &d, first);
        forward(&a, &b, second);
        forward(&c, &d, third);
        column[0] = a;
        column[QUARTER] = b;
        column[2 * QUARTER] = c;
        column[3 * QUARTER] = d;
    }
    for (unsigned quarter = 0; quarter < 4; quarter++) {
        transform_quarter(f->vectors + QUARTER * quarter, quarter);
    }
}

/* The inverse takes each layer's twiddles in the opposite order (algorithm 42). */
INLINED void invert_quarter(lanes *f, unsigned quarter) {
    lanes v[QUARTER];
    UNROLLED for (unsigned i = 0; i < QUARTER; i += 2) {
        v[i] = f[i];
        v[i + 1] = f[i + 1];
        exchange_halves(v + i);
    }
    UNROLLED for (int layer = 2; layer >= 0; layer--) {
        UNROLLED for (unsigned i = 0; i < QUARTER; i += 2) {
            deinterleave(v + i);
            const unsigned first = (62 - QUARTER * quarter - i) << layer;
            backward(v + i, v + i + 1, twiddles_from(first, (2 << layer) - 1 - ORDERS[layer]));
            if (layer == 0) {
                exchange_halves(v + i);
            }
        }
    }
    UNROLLED for (int layer = 2; layer >= 0; layer--) {
        UNROLLED for (unsigned i = 0; i < 4; i++) {
            const unsigned span = 4u >> layer, low = low_input(i, span);
            backward(v + low, v + low + span, one_twiddle(((8 - quarter) << layer) - 1 - i / span));
        }
    }
    UNROLLED for (unsigned i = 0; i < QUARTER; i++) {
        f[i] = v[i];
    }
}

/* The sums reach 256 q, just below 2^31. */
void mldsa_inverse_ntt_times_r(poly *f) {
    for (unsigned quarter = 0; quarter < 4; quarter++) {
        invert_quarter(f->vectors + QUARTER * quarter, quarter);
    }
    const twiddle first = one_twiddle(LAST_ROOTS), second = one_twiddle(LAST_ROOTS + 1);
    const twiddle last = one_twiddle(SCALED_ROOT), scale = one_twiddle(SCALE);
    const int64_t half = INT64_C(1) << 31;
    for (lanes *column = f->vectors; column < f->vectors + QUARTER; column++) {
        lanes a = column[0], b = column[QUARTER], c = column[2 * QUARTER], d = column[3 * QUARTER];
        backward(&a, &b, first);
        backward(&c, &d, second);
        column[0] = times(a + c, scale, half);
        column[QUARTER] = times(b + d, scale, half);
        column[2 * QUARTER] = times(c - a, last, half);
        column[3 * QUARTER] = times(d - b, last, half);
    }
}
