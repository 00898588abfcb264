/* Compares the reference's rounding with algorithms 35 and 36 as FIPS 204 writes them. */
#include <stdio.h>

#include "rounding.h"

static int32_t centred_remainder(int32_t r, int32_t modulus) {
    return r % modulus > modulus / 2 ? r % modulus - modulus : r % modulus;
}

static bool decomposes_to(int32_t r, int32_t high, int32_t low) {
    int32_t r0 = centred_remainder(r, 2 * MLDSA_GAMMA2);
    if (r - r0 == MLDSA_Q - 1) {
        return high == 0 && low == r0 - 1;
    }
    return high == (r - r0) / (2 * MLDSA_GAMMA2) && low == r0;
}

static bool rounds_to(int32_t r, int32_t high, int32_t low) {
    return low == centred_remainder(r, 1 << MLDSA_D) && high == (r - low) / (1 << MLDSA_D);
}

int main(void) {
    unsigned residues = 0, wrong = 0;
    for (int32_t first = 1 - MLDSA_Q; first < MLDSA_Q; first += MLDSA_N) {
        poly r, r1, r0, t1, t0;
        for (int32_t i = 0; i < MLDSA_N; i++) {
            r.coefficients[i] = (first + i) % MLDSA_Q;
        }
        mldsa_high_bits(&r1, &r);
        mldsa_low_bits(&r0, &r);
        mldsa_power2round(&t1, &t0, &r);
        for (int32_t i = 0; i < MLDSA_N && first + i < MLDSA_Q; i++) {
            int32_t residue = (first + i + MLDSA_Q) % MLDSA_Q;
            residues += first + i >= 0;
            wrong += !decomposes_to(residue, r1.coefficients[i], r0.coefficients[i]);
            wrong += !rounds_to(residue, t1.coefficients[i], t0.coefficients[i]);
        }
    }
    printf("%u residues, %u wrong\n", residues, wrong);
    return 0;
}
