/* Polynomials modulo x^n + 1 and q. Every coefficient lies in 0 to q - 1. */
#ifndef FALCON_POLY_H
#define FALCON_POLY_H

#include <stdint.h>

#include "params.h"

typedef struct {
    uint16_t at[FALCON_N];
} falcon_poly;

static inline uint16_t falcon_multiply(uint32_t a, uint32_t b) {
    return (uint16_t)(a * b % FALCON_Q);
}

static inline uint16_t falcon_subtract(uint32_t a, uint32_t b) {
    return (uint16_t)(a >= b ? a - b : a + FALCON_Q - b);
}

/* The distance from 0, squared. */
static inline uint32_t falcon_square(uint32_t a) {
    const uint32_t distance = a > FALCON_Q / 2 ? FALCON_Q - a : a;
    return distance * distance;
}

uint16_t falcon_power(uint32_t base, uint32_t exponent);

/* To its values at the roots of x^n + 1, and back. */
void falcon_ntt(falcon_poly *poly);
void falcon_inverse_ntt(falcon_poly *poly);

#endif
