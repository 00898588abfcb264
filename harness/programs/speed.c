/* Counts the cycles of an operation, each time from start-up and on the same random bytes. */
#include "program.h"
#include "randomness.h"
#include "restart.h"

const bool pqfarm_restarts = true;

static void run(struct pqfarm_call *call) {
    const struct pqfarm_generator start = pqfarm_generator;
    for (unsigned repeat = 0; repeat < call->repeats; repeat++) {
        pqfarm_generator = start;
        pqfarm_restart(call);
        call->figures[repeat] = pqfarm_call_once(call);
    }
    call->figure_count = call->repeats;
}

int main(void) {
    static const struct pqfarm_program speed = {PQFARM_PROGRAM_SPEED, "speed", PQFARM_CLOCK_TIMING,
                                                run};
    pqfarm_serve(&speed);
}
