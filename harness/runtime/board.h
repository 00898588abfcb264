/* All that a board must supply. */
#ifndef PQFARM_BOARD_H
#define PQFARM_BOARD_H

#include <stdbool.h>
#include <stdint.h>

/* Marks a variable of the harness, which must start as zero and outlives a restart. A board's
 * linker script may keep these away from the RAM that the implementation gets. */
#ifdef __linux__ /* where the linker itself marks the ends of a section with such a name */
#define PQFARM_STATE __attribute__((section("pqfarm_state")))
#else
#define PQFARM_STATE __attribute__((section(".bss.pqfarm_state")))
#endif

enum pqfarm_clock {
    PQFARM_CLOCK_FAST,
    PQFARM_CLOCK_TIMING, /* slow enough for flash to need no wait states */
};

enum pqfarm_counter { PQFARM_COUNTER_CORE, PQFARM_COUNTER_PERF, PQFARM_COUNTER_RDTSC };

/* Grows down from `top`. */
struct pqfarm_stack {
    uint32_t *bottom;
    uint32_t *top;
};

void pqfarm_board_start(enum pqfarm_clock clock);

/* The line to the agent. Bytes that are sent may be held back until the next flush. */
uint8_t pqfarm_board_receive(void);
void pqfarm_board_send(uint8_t byte);
void pqfarm_board_flush(void);

enum pqfarm_counter pqfarm_board_counter(void);

/* The stack that operations run on. Its bottom rises if a heap shares the space. */
struct pqfarm_stack pqfarm_board_stack(void);

/* Calls `operation` on that stack, and gives its count less the cost of counting. */
uint64_t pqfarm_board_measure(int (*operation)(void), int *returned);

/* Puts the implementation's static memory, heap, stack and registers back as they were before its
 * constructors ran, and says whether it has any. The buffers are left alone. */
bool pqfarm_board_restore(void);

/* Runs those constructors. */
int pqfarm_board_construct(void);

#endif
