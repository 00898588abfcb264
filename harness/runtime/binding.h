/* What binding.c tells the rest of the harness about an implementation. */
#ifndef PQFARM_BINDING_H
#define PQFARM_BINDING_H

#include <stddef.h>
#include <stdint.h>

#include "operations.h"

/* Bytes kept free on each side of every buffer. A multiple of their alignment, 32. */
#ifndef PQFARM_GUARD
#define PQFARM_GUARD 32
#endif

/* Room for a context of 255 bytes, with what FIPS 204 and 205 put round it. */
#define PQFARM_MAX_CONTEXT 288

enum pqfarm_kind { PQFARM_KIND_KEM, PQFARM_KIND_SIGNATURE };

typedef int pqfarm_function(void);

/* One row of the table of operations, core/pqfarm/model/operations.py. */
struct pqfarm_row {
    unsigned number;
    pqfarm_function *function;
    unsigned reads, writes; /* a bit for each buffer */
    enum pqfarm_length length;
};

struct pqfarm_buffer {
    uint8_t *bytes;
    uint32_t capacity;
};

struct pqfarm_binding {
    enum pqfarm_kind kind;
    const struct pqfarm_row *rows;                /* up to one with no function */
    struct pqfarm_buffer buffers[PQFARM_BUFFERS]; /* null where this kind has none */
    uint8_t *kept_key; /* room for a copy of a stateful scheme's secret key, or null */
};

extern const struct pqfarm_binding pqfarm_binding;

/* NIST's API again, by each operation's number. These find their buffers in pqfarm_places. */
extern pqfarm_function *const pqfarm_placed_functions[];
extern uint8_t *pqfarm_places[PQFARM_BUFFERS];

/* The bytes in use in each buffer, never more than its capacity. */
extern uint32_t pqfarm_lengths[PQFARM_BUFFERS];

/* Where sign and verify store their output's length. It is zeroed first and every target is
 * little-endian, so it reads right whether they store 32 bits or 64. */
extern unsigned long long pqfarm_reported_length;

/* What the agent last supplied as randomness, followed by zeros. */
const uint8_t *pqfarm_supplied_bytes(void);

#endif
