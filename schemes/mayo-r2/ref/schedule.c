#include "whipping.h"

/* The pairs are counted down each column of the lower triangle in turn, from its foot. */
size_t whipping_exponent(size_t i, size_t j) {
    return j * (2 * MQ_K + 1 - j) / 2 + (MQ_K - 1 - i);
}
