/* What rounds 2 and 3 share. MAYO_F_TAIL is f(z) - z^m, from its constant term up. */
#ifndef MAYO_PARAMS_H
#define MAYO_PARAMS_H

#ifndef PQFARM_MAYO_SET
#define PQFARM_MAYO_SET 1
#endif

#include "version.h"

#if PQFARM_MAYO_SET == 1
#define MAYO_NAME "MAYO-1"
#define MQ_OIL 8
#define MQ_K 10
#define SALT_BYTES 24
#define DIGEST_BYTES 32
#elif PQFARM_MAYO_SET == 2
#define MAYO_NAME "MAYO-2"
#define MQ_M 64
#define MAYO_F_TAIL 8, 0, 2, 8
#define SALT_BYTES 24
#define DIGEST_BYTES 32
#elif PQFARM_MAYO_SET == 3
#define MAYO_NAME "MAYO-3"
#define MQ_N 118
#define MQ_M 108
#define MQ_OIL 10
#define MQ_K 11
#define MAYO_F_TAIL 8, 0, 1, 7
#define SALT_BYTES 32
#define DIGEST_BYTES 48
#elif PQFARM_MAYO_SET == 5
#define MAYO_NAME "MAYO-5"
#define MQ_N 154
#define MQ_M 142
#define MQ_OIL 12
#define MQ_K 12
#define MAYO_F_TAIL 4, 0, 8, 1
#define SALT_BYTES 40
#define DIGEST_BYTES 64
#else
#error "PQFARM_MAYO_SET must be 1, 2, 3 or 5"
#endif

#define FIELD_BITS 4
#define SECRET_SEED_BYTES SALT_BYTES
#define O_INDEX(row, column) ((row) * MQ_OIL + (column))
#define MESSAGE_COMES_FIRST 0

#include "shape.h"

#endif
