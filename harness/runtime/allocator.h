/* Counts what an operation takes from the C library's heap. */
#ifndef PQFARM_ALLOCATOR_H
#define PQFARM_ALLOCATOR_H

#include <stdint.h>

/* Starts a count from what earlier operations still hold, as that is RAM in use too. Until the
 * first call of this, nothing is counted. */
void pqfarm_heap_watch(void);

/* For when the heap has been emptied. */
void pqfarm_heap_forget(void);

/* The most that was held at once since then, in blocks as the allocator rounds them. */
uint32_t pqfarm_heap_peak(void);

#endif
