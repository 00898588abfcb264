#include "placement.h"

#include <string.h>

#include "board.h"

#define MOST_FILLED_BYTES ((size_t)1 << 20) /* of a host's 64 MiB */

struct pqfarm_placement pqfarm_placement PQFARM_STATE;
uint8_t *pqfarm_places[PQFARM_BUFFERS] PQFARM_STATE;

static bool is_odd(unsigned id) {
    return pqfarm_binding.buffers[id].bytes && pqfarm_placement.odd >> id & 1;
}

/* Rotates a buffer with its guards by one byte, so that nothing is lost. */
static void rotate(unsigned id, bool up) {
    uint8_t *start = pqfarm_binding.buffers[id].bytes - PQFARM_GUARD;
    const size_t last = pqfarm_binding.buffers[id].capacity + 2 * PQFARM_GUARD - 1;
    const uint8_t carried = start[up ? last : 0];
    memmove(start + up, start + !up, last);
    start[up ? 0 : last] = carried;
}

static void overlap(unsigned input, unsigned output) {
    memcpy(pqfarm_places[output], pqfarm_places[input], pqfarm_lengths[input]);
    pqfarm_places[input] = pqfarm_places[output];
}

static void fill_stack(void) {
    const struct pqfarm_stack stack = pqfarm_board_stack();
    const size_t room = (uintptr_t)stack.top - (uintptr_t)stack.bottom;
    const size_t count = room < MOST_FILLED_BYTES ? room : MOST_FILLED_BYTES;
    memset((uint8_t *)stack.top - count, pqfarm_placement.stack_fill, count);
}

void pqfarm_call_as_placed(struct pqfarm_call *call) {
    const struct pqfarm_row *usual = call->operation;
    const bool in_place = pqfarm_placement.in_place >> usual->number & 1;
    if (pqfarm_placement.stack_fill) {
        fill_stack();
    }
    if (usual->number > PQFARM_VERIFY || !(in_place || pqfarm_placement.odd)) {
        pqfarm_call_once(call);
        return;
    }

    for (unsigned id = 0; id < PQFARM_BUFFERS; id++) {
        pqfarm_places[id] = pqfarm_binding.buffers[id].bytes;
        if (is_odd(id)) {
            rotate(id, true);
            pqfarm_places[id]++;
        }
    }
    if (in_place && usual->number == PQFARM_SIGN) {
        overlap(PQFARM_MESSAGE, PQFARM_SIGNED_MESSAGE);
    } else if (in_place && usual->number == PQFARM_VERIFY) {
        overlap(PQFARM_SIGNED_MESSAGE, PQFARM_OPENED_MESSAGE);
    }

    struct pqfarm_row placed = *usual;
    placed.function = pqfarm_placed_functions[usual->number];
    call->operation = &placed;
    call->is_placed = true;
    pqfarm_call_once(call);
    call->is_placed = false;
    call->operation = usual;

    for (unsigned id = 0; id < PQFARM_BUFFERS; id++) {
        if (is_odd(id)) {
            rotate(id, false);
        }
    }
}
