/* Products in T_q of which one factor stays packed, and the other, if it is A, is never stored.
 *
 * After the NTT's first two layers its quarters are independent. So a packed polynomial is
 * transformed 64 coefficients at a time, in the order in which A's are sampled.
 *
 * On saving memory by keeping polynomials packed, see Bos, Renes and Sprenkels, "Dilithium for
 * Memory Constrained Devices" (AFRICACRYPT 2022, ePrint 2022/323). */
#ifndef MLDSA_STREAMED_H
#define MLDSA_STREAMED_H

#include "packing.h"

/* Up to three bytes past a packed polynomial are read, and ignored. */
typedef struct {
    _Alignas(4) uint8_t bytes[C_BYTES + 4];
} packed_c;

/* f = NTT(f) NTT(c) / R. Needs q; gives q. */
void mldsa_transform_times_c(poly *f, const packed_c *c);

/* w = NTT^-1(w R + a row of A times NTT(v)), where v is packed as s1 is, or as z is. Needs q;
 * gives 3q/4. */
void mldsa_add_row_times_s(poly *w, const uint8_t *rho, unsigned row, const uint8_t *v);
void mldsa_add_row_times_z(poly *w, const uint8_t *rho, unsigned row, const uint8_t *v);

#endif
