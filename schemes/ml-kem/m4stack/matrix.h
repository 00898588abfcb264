/* Products in T_q (FIPS 203, algorithm 11) whose first factor is never whole in memory. For
 * the idea, see Botros, Kannwischer and Schwabe, "Memory-Efficient High-Speed Implementation of
 * Kyber on Cortex-M4" (AFRICACRYPT 2019).
 *
 * Each function adds f g / W to a sum, and leaves that reduced. It needs 2^12 of f and 5q of g. */
#ifndef MLKEM_MATRIX_H
#define MLKEM_MATRIX_H

#include "poly.h"

/* Only the coefficients from `from` up to `to`, which are different multiples of 8. `f` points to
 * the first of those, and is aligned to a word. */
void mlkem_multiply_add(poly *sum, const int16_t *f, const poly *g, unsigned from, unsigned to);

/* f is entry (row, column) of A. */
void mlkem_add_entry_times(poly *sum, const uint8_t rho[MLKEM_SEED_BYTES], unsigned row,
                           unsigned column, const poly *g);

/* f is ByteDecode_12(bytes). */
void mlkem_add_encoded_times(poly *sum, const uint8_t bytes[MLKEM_POLY_BYTES], const poly *g);

#endif
