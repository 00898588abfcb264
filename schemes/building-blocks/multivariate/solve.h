/* Gauss-Jordan elimination, in constant time. */
#ifndef MULTIVARIATE_SOLVE_H
#define MULTIVARIATE_SOLVE_H

#include <stdbool.h>
#include <stdint.h>

#include "params.h"

/* MQ_M equations, by columns. */
typedef struct {
    uint8_t columns[ENTRIES(MQ_UNKNOWNS)];
    uint8_t right_side[ENTRY_BYTES];
} linear_system;

/* Returns whether the rank is MQ_M, which becomes public. If it is, x is the solution that is zero
 * in each column that depends on those before it. Afterwards just those columns are zero. */
bool solve(uint8_t x[MQ_UNKNOWNS], linear_system *system);

#endif
