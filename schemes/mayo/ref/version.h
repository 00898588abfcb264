/* MAYO of round 3 (2026-08-31). */
#ifndef MAYO_VERSION_H
#define MAYO_VERSION_H

#define MAYO_HAS_LINEAR_TERM 1

#if PQFARM_MAYO_SET == 1
#define MQ_N 88
#define MQ_M 80
#define MAYO_F_TAIL 2, 0, 4, 2
#elif PQFARM_MAYO_SET == 2
#define MQ_N 86
#define MQ_OIL 13
#define MQ_K 5
#endif

#endif
