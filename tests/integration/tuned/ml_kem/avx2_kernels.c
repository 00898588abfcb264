/* Prints the name of each AVX2 kernel that is right at the bounds which its header states. */
#include <stdio.h>

#include "encode.h"

#include "definitions.h"

static void report(const char *name, bool right) {
    puts(right ? name : "");
}

static void encode(uint8_t *bytes, poly *f) {
    mlkem_encode(bytes, f);
}

static void compress_u(uint8_t *bytes, poly *f) {
    mlkem_compress_u(bytes, f);
}

static void compress_v(uint8_t *bytes, poly *f) {
    mlkem_compress_v(bytes, f);
}

static void compress_message(uint8_t *bytes, poly *f) {
    mlkem_compress_message(bytes, f);
}

static bool multiplies(void) {
    bool right = true;
    for (unsigned pattern = 0; pattern < PATTERNS; pattern++) {
        padded_poly f[MLKEM_K];
        multiplier prepared[MLKEM_K];
        poly g, expected = {0}, sum;
        for (unsigned j = 0; j < MLKEM_K; j++) {
            fill(&f[j].entry, 16, 0, 4095);
            fill(&g, pattern, INT16_MIN, INT16_MAX);
            plain_multiply_add(&expected, &f[j].entry, &g);
            mlkem_prepare(&prepared[j], &g, mlkem_scale_in_place);
        }
        mlkem_inner_product(&sum, f, prepared);
        right &= is_within(&sum, Q) && is_multiple(&sum, 1, &expected);
    }
    return right;
}

static bool draws_the_line_at_q(void) {
    padded_poly t[MLKEM_K];
    for (unsigned j = 0; j < MLKEM_K; j++) {
        fill(&t[j].entry, 0, Q - 1, Q - 1);
    }
    bool right = mlkem_is_canonical(t);
    for (unsigned i = 0; i < MLKEM_K * N; i++) {
        set(&t[i / N].entry, i % N, Q);
        right &= !mlkem_is_canonical(t);
        set(&t[i / N].entry, i % N, Q - 1);
    }
    return right;
}

int main(void) {
    report("ntt", transforms(7 * Q));
    report("inverse", transforms_back(Q, 6 * Q, 128));
    report("product", multiplies());
    report("encode", packs(encode, 12));
    report("u", packs(compress_u, MLKEM_DU));
    report("v", packs(compress_v, MLKEM_DV));
    report("message", packs(compress_message, 1));
    report("modulus", draws_the_line_at_q());
    return 0;
}
