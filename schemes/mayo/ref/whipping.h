/* Whipping makes one map of k inputs from the small one. It reads an entry as a polynomial modulo
 * f(z), and sums the terms of each pair of inputs times E_ij, a power of z. */
#ifndef MAYO_WHIPPING_H
#define MAYO_WHIPPING_H

#include <stddef.h>
#include <stdint.h>

#include "params.h"

/* A sum that is not yet reduced. It starts as zeros. */
typedef struct {
    uint8_t coefficients[2 * ENTRY_BYTES];
} whipped_sum;

/* Of E_ij, for j <= i. */
size_t whipping_exponent(size_t i, size_t j);

/* The exponent is at most MQ_M - 3. */
void add_shifted(whipped_sum *sum, const uint8_t entry[ENTRY_BYTES], size_t exponent);

/* Adds the sum modulo f to `total`, and sets it back to zeros. */
void add_reduced(uint8_t total[ENTRY_BYTES], whipped_sum *sum);

#endif
