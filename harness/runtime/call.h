/* The call layer: the one way in which the four programs reach an implementation. */
#ifndef PQFARM_CALL_H
#define PQFARM_CALL_H

#include <stdbool.h>

#include "binding.h"

#define PQFARM_MAX_REPEATS 32
#define PQFARM_MAX_VIOLATIONS 8

enum pqfarm_violation_kind { PQFARM_WROTE_OUTSIDE, PQFARM_CHANGED_INPUT };

struct pqfarm_violation {
    unsigned buffer;
    enum pqfarm_violation_kind kind;
    int32_t offset;
};

struct pqfarm_call {
    /* What is asked. */
    const struct pqfarm_row *operation;
    unsigned repeats;
    bool is_placed; /* its buffers are at pqfarm_places */

    /* Filled by pqfarm_call_once. */
    int returned;
    uint32_t reported_lengths[PQFARM_BUFFERS]; /* of the outputs; may exceed their capacity */

    /* What the program adds. */
    uint32_t heap_bytes;
    unsigned violation_count, figure_count;
    struct pqfarm_violation violations[PQFARM_MAX_VIOLATIONS];
    uint64_t figures[PQFARM_MAX_REPEATS];
};

/* True while the implementation runs. */
extern volatile bool pqfarm_in_call;

/* Of all calls so far. */
extern uint64_t pqfarm_total_count;

/* Null if the implementation lacks it. */
const struct pqfarm_row *pqfarm_row_of(unsigned operation);

bool pqfarm_call_reads(const struct pqfarm_call *call, unsigned buffer);
bool pqfarm_call_writes(const struct pqfarm_call *call, unsigned buffer);

/* How many bytes of an output the API lets this call write. */
uint32_t pqfarm_call_room(const struct pqfarm_call *call, unsigned buffer);

/* CRYPTO_BYTES of a signature scheme. */
uint32_t pqfarm_signature_bytes(void);

/* Runs code of the implementation's, and gives its count. */
uint64_t pqfarm_measure(pqfarm_function *function, int *returned);

/* Runs the operation, sets the lengths of its outputs, and gives its count. */
uint64_t pqfarm_call_once(struct pqfarm_call *call);

#endif
