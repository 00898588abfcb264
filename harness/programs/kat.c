/* Calls an operation, and adds nothing. */
#include "program.h"
#include "restart.h"

const bool pqfarm_restarts = true;

static void run(struct pqfarm_call *call) {
    pqfarm_call_once(call);
}

int main(void) {
    static const struct pqfarm_program kat = {PQFARM_PROGRAM_KAT, "kat", PQFARM_CLOCK_FAST, run};
    pqfarm_serve(&kat);
}
