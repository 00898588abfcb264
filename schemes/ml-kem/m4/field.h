/* Arithmetic modulo q by Plantard's reduction, with the signed inputs of Huang et al., "Improved
 * Plantard Arithmetic for Lattice-based Cryptography" (TCHES 2022, ePrint 2022/956). W is -2^32.
 *
 * Let p = a / q mod 2^32. Then p q = a + r 2^32 for some r, which is a / W mod q. So r is the top
 * word of p q, once a margin added to p makes up for a negative a and for dropping p's low half.
 * With 8 2^16 for the margin, that holds for |a| < 7 2^16 q, which is above 2^30. If p is taken as
 * signed, |r| <= (q + 1)/2; if as unsigned, r is in [0, q).
 *
 * To multiply by a constant c, p is x (c W mod q) / q: one instruction, with the rest in a table.
 */
#ifndef MLKEM_FIELD_H
#define MLKEM_FIELD_H

#include "params.h"

/* 3329 * 0x6BA8F301 = 1400 * 2^32 + 1. */
#define Q_INVERSE 0x6BA8F301
#define PLANTARD_MARGIN (8 << 16)
/* 2^32 = 1290168 q - 1976. */
#define W_MOD_Q 1976

#ifndef __ASSEMBLER__
#include <stdint.h>

/* x c mod q, in [0, q), for a constant c in [0, q) and |x| <= 2^15. */
static inline uint32_t times_constant(int32_t x, uint32_t c) {
    uint32_t p = (uint32_t)x * (c * W_MOD_Q % MLKEM_Q * Q_INVERSE) + PLANTARD_MARGIN;
    return (uint32_t)((uint64_t)p * MLKEM_Q >> 32);
}
#endif

#endif
