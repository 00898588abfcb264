/* Paints the stack before an operation, and finds the lowest word that it changed. */
#include "allocator.h"
#include "program.h"
#include "restart.h"

#define PAINT 0x5AC3A7E1u

const bool pqfarm_restarts = true;

static void run(struct pqfarm_call *call) {
    pqfarm_heap_watch(); /* what the constructors hold counts too */
    pqfarm_restart(call);

    const struct pqfarm_stack stack = pqfarm_board_stack();
    for (uint32_t *word = stack.bottom; word < stack.top; word++) {
        *word = PAINT;
    }

    pqfarm_call_once(call);
    call->heap_bytes = pqfarm_heap_peak();

    const uint32_t *deepest = pqfarm_board_stack().bottom; /* a heap may have raised it */
    while (deepest < stack.top && *deepest == PAINT) {
        deepest++;
    }
    call->figures[call->figure_count++] = (uintptr_t)stack.top - (uintptr_t)deepest;
}

int main(void) {
    static const struct pqfarm_program stack = {PQFARM_PROGRAM_STACK, "stack", PQFARM_CLOCK_FAST,
                                                run};
    pqfarm_serve(&stack);
}
