/* Arithmetic modulo q on sixteen signed 16-bit lanes. R is 2^16. */
#ifndef MLKEM_FIELD_H
#define MLKEM_FIELD_H

#include <immintrin.h>

#include "params.h"
#include "tables.h"

#define INLINED static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

/* 3329 * -3327 = 1 - 169 R. */
#define Q_INVERSE_MOD_R (-3327)

typedef __m256i vector;
enum { LANES = 16, VECTORS = MLKEM_N / LANES };

INLINED vector all(int value) {
    return _mm256_set1_epi16((short)value);
}

/* Hides a constant from the compiler, which would multiply by it with several shifts. */
INLINED vector opaque(vector constant) {
    __asm__("" : "+x"(constant));
    return constant;
}

INLINED vector all_q(void) {
    return opaque(all(MLKEM_Q));
}

/* x c, by the signed Montgomery reduction of Seiler, "Faster AVX2 optimized NTT multiplication for
 * Ring-LWE lattice cryptography" (ePrint 2018/039). At most q/2 + |x| q / 2R, and so 3q/4. */
INLINED vector times(vector x, const factor *c) {
    vector multiple = _mm256_mullo_epi16(x, *(const vector *)c->over_q);
    vector high = _mm256_mulhi_epi16(x, *(const vector *)c->value);
    return _mm256_sub_epi16(high, _mm256_mulhi_epi16(multiple, all_q()));
}

/* Takes 10 / 2^15 for 1 / q, which errs by less than 0.16 over 16 bits. So it gives 2q/3. */
INLINED vector reduce(vector x) {
    return _mm256_sub_epi16(x, _mm256_mullo_epi16(_mm256_mulhrs_epi16(x, all(10)), all_q()));
}

/* x mod q, in [0, q). Read as unsigned, a negative value is larger than its sum with q. */
INLINED vector canonical(vector x) {
    vector small = reduce(x);
    return _mm256_min_epu16(small, _mm256_add_epi16(small, all_q()));
}

#endif
