#include "restart.h"

#include <string.h>

#include "allocator.h"
#include "board.h"
#include "randomness.h"

uint64_t pqfarm_constructor_count PQFARM_STATE;

static void clear_unused_bytes(const struct pqfarm_call *next) {
    for (unsigned id = 0; id < PQFARM_BUFFERS; id++) {
        const struct pqfarm_buffer buffer = pqfarm_binding.buffers[id];
        if (buffer.bytes) {
            const uint32_t kept = next && pqfarm_call_writes(next, id) ? 0 : pqfarm_lengths[id];
            memset(buffer.bytes - PQFARM_GUARD, 0, PQFARM_GUARD);
            memset(buffer.bytes + kept, 0, buffer.capacity - kept + PQFARM_GUARD);
        }
    }
}

/* As at start-up, they draw nothing from the operation's generator. */
static void run_constructors(void) {
    const struct pqfarm_generator seeded = pqfarm_generator;
    pqfarm_generator = (struct pqfarm_generator){0};
    int returned;
    pqfarm_constructor_count = pqfarm_measure(pqfarm_board_construct, &returned);
    pqfarm_generator = seeded;
}

void pqfarm_restart(const struct pqfarm_call *next) {
    clear_unused_bytes(next);
    pqfarm_heap_forget();
    if (pqfarm_board_restore()) {
        run_constructors();
    }
}
