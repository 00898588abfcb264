/* What the files of the Cortex-M4 HAL ask of each other. A chip's folder adds the clocks and the
 * line of board.h, and a memory map. */
#ifndef PQFARM_CORTEX_M4_H
#define PQFARM_CORTEX_M4_H

#include <stdint.h>

/* From sections.ld. */
extern uint32_t pqfarm_stack_bottom[], pqfarm_stack_top[], pqfarm_harness_stack_top[];

/* Exception handlers. */
_Noreturn void pqfarm_on_reset(void);
void pqfarm_on_fault(void);
void pqfarm_on_systick(void);

/* Both restart SysTick and stop it again. The first calls `operation` in between. */
int pqfarm_timed_call(int (*operation)(void));
void pqfarm_timed_nothing(void);

/* Gives all of the heap back to the stack. */
void pqfarm_heap_release(void);

/* Stops with a fault frame if the stack has run into the heap. */
void pqfarm_heap_check(void);

/* Sends a fault frame for a cause that software found, and stops. `return_address` is that of the
 * call to blame, or null. */
_Noreturn void pqfarm_stop(uint32_t cause, const void *return_address, uintptr_t address);

static inline uintptr_t pqfarm_stack_pointer(void) {
    uintptr_t sp;
    __asm__ volatile("mov %0, sp" : "=r"(sp));
    return sp;
}

#endif
