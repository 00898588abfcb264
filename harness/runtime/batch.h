/* Many calls for one command. The program says what each gave, and is never told what is right. */
#ifndef PQFARM_BATCH_H
#define PQFARM_BATCH_H

#include "frames.h"

/* Each appends its reply at `*end`, and returns null, or else why it refuses. */
const char *pqfarm_run_exchanges(const struct pqfarm_frame *command, uint8_t **end);
const char *pqfarm_run_alterations(const struct pqfarm_frame *command, uint8_t **end);

#endif
