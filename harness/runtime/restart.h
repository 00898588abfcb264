/* A measured call must gain nothing from earlier ones, so it starts from the memory of start-up. */
#ifndef PQFARM_RESTART_H
#define PQFARM_RESTART_H

#include "call.h"

/* A host keeps a copy of its memory only if the program defines this. The inspectors do not, as
 * their tools would object to the copying. */
extern const bool pqfarm_restarts;

/* What the implementation's constructors took at the last restart. */
extern uint64_t pqfarm_constructor_count;

/* Undoes all that the implementation has done, and runs its constructors again. Of the buffers,
 * only the bytes in use are kept, and not those that `next`, if there is one, is to write. */
void pqfarm_restart(const struct pqfarm_call *next);

#endif
