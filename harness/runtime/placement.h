/* Calls an operation as other callers do: on odd addresses, in place, or on a dirty stack. */
#ifndef PQFARM_PLACEMENT_H
#define PQFARM_PLACEMENT_H

#include "call.h"

struct pqfarm_placement {
    uint16_t odd;       /* a bit for each buffer that starts one byte later */
    uint16_t in_place;  /* a bit for each operation whose input lies in its output's buffer */
    uint8_t stack_fill; /* unless it is zero */
};

extern struct pqfarm_placement pqfarm_placement;

/* Like pqfarm_call_once. Afterwards each buffer and its guards are back where they were, so what
 * checks them need not know. */
void pqfarm_call_as_placed(struct pqfarm_call *call);

#endif
