/* PQFARM_UOV_N and PQFARM_UOV_M choose the parameter set: rounds 2 and 3 differ in nothing else.
 * PQFARM_UOV_COMPACT_KEYS is 0 for the classic form, 1 for pkc and 2 for pkc+skc. */
#ifndef UOV_PARAMS_H
#define UOV_PARAMS_H

#ifndef PQFARM_UOV_N
#define PQFARM_UOV_N 160
#define PQFARM_UOV_M 64
#define PQFARM_UOV_COMPACT_KEYS 0
#endif

#define MQ_N PQFARM_UOV_N
#define MQ_M PQFARM_UOV_M
#define MQ_OIL MQ_M
#define MQ_K 1

#if MQ_M == 64
#define UOV_SET_NAME "Is"
#elif MQ_M == 44 || MQ_M == 45
#define UOV_SET_NAME "Ip"
#elif MQ_M == 72
#define UOV_SET_NAME "III"
#elif MQ_M == 96
#define UOV_SET_NAME "V"
#else
#error "PQFARM_UOV_M must be 44, 45, 64, 72 or 96"
#endif

#define UOV_HAS_COMPACT_PK (PQFARM_UOV_COMPACT_KEYS >= 1)
#define UOV_HAS_COMPACT_SK (PQFARM_UOV_COMPACT_KEYS == 2)

#if UOV_HAS_COMPACT_SK
#define UOV_FORM_NAME "-pkc-skc"
#elif UOV_HAS_COMPACT_PK
#define UOV_FORM_NAME "-pkc"
#else
#define UOV_FORM_NAME ""
#endif

#define FIELD_BITS (MQ_M == 64 ? 4 : 8)
#define SECRET_SEED_BYTES 32
#define SALT_BYTES 16
#define O_INDEX(row, column) ((column) * MQ_VINEGAR + (row))
#define MESSAGE_COMES_FIRST 1

#include "shape.h"

/* P3 follows the public seed, or P1 and P2. */
#define PK_P3 (UOV_HAS_COMPACT_PK ? PUBLIC_SEED_BYTES : P1_BYTES + P2_BYTES)

/* An expanded secret key is the seed, O, P1, and S = (P1 + P1^T) O + P2. */
#define SK_O SECRET_SEED_BYTES
#define SK_P1 (SK_O + PACKED_BYTES(MQ_VINEGAR * MQ_OIL))
#define SK_S (SK_P1 + P1_BYTES)

#endif
