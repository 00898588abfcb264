/* Sizes that follow from a family's params.h.
 *
 * The public map is MQ_M quadratic forms in MQ_N variables, of which the last MQ_OIL are oil. The
 * forms share one upper triangular matrix, [P1 P2; 0 P3], whose entries are vectors of MQ_M
 * elements. A signature holds MQ_K inputs to the map. */
#ifndef MULTIVARIATE_SHAPE_H
#define MULTIVARIATE_SHAPE_H

#define MQ_VINEGAR (MQ_N - MQ_OIL)
#define MQ_UNKNOWNS (MQ_K * MQ_OIL)
#define MQ_ATTEMPTS 256
#define PUBLIC_SEED_BYTES 16

#define PACKED_BYTES(elements) (((elements) * FIELD_BITS + 7) / 8)
#define ENTRY_BYTES PACKED_BYTES(MQ_M)
#define ENTRIES(count) ((count) * ENTRY_BYTES)

/* Where a row starts, in an upper triangle that is stored by rows. */
#define TRIANGLE_ROW(size, row) ENTRIES((row) * (2 * (size) + 1 - (row)) / 2)

#define P1_BYTES TRIANGLE_ROW(MQ_VINEGAR, MQ_VINEGAR)
#define P2_BYTES (MQ_VINEGAR * ENTRIES(MQ_OIL))
#define P3_BYTES TRIANGLE_ROW(MQ_OIL, MQ_OIL)

#define INPUT_BYTES PACKED_BYTES((MQ_K) * (MQ_N))
#define SIGNATURE_BYTES (INPUT_BYTES + SALT_BYTES)

#endif
