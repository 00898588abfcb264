/* MAYO of round 2 (2025-02-05). */
#ifndef MAYO_VERSION_H
#define MAYO_VERSION_H

#define MAYO_HAS_LINEAR_TERM 0

#if PQFARM_MAYO_SET == 1
#define MQ_N 86
#define MQ_M 78
#define MAYO_F_TAIL 8, 1, 1, 0
#elif PQFARM_MAYO_SET == 2
#define MQ_N 81
#define MQ_OIL 17
#define MQ_K 4
#endif

#endif
