/* For a build under AddressSanitizer. It forbids all of the buffers that a call has no right to,
 * so that a read past an input is seen as well as a write. Inputs are read-only, as a key in flash
 * is, so that a write to one is seen even if it is undone. */
#define PQFARM_GUARD 4096 /* as binding.c is given: a page, so that no two buffers share one */

#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <sys/mman.h>

#include "program.h"

#define PAGE ((uintptr_t)PQFARM_GUARD)

static uint32_t permitted_bytes(const struct pqfarm_call *call, unsigned id) {
    if (pqfarm_call_writes(call, id)) {
        return pqfarm_call_room(call, id);
    }
    return pqfarm_call_reads(call, id) ? pqfarm_lengths[id] : 0;
}

static void protect(struct pqfarm_buffer buffer, int access) {
    const uintptr_t start = (uintptr_t)buffer.bytes & -PAGE;
    mprotect((void *)start, (uintptr_t)buffer.bytes + buffer.capacity - start, access);
}

static void fence(const struct pqfarm_call *call, bool raised) {
    for (unsigned id = 0; id < PQFARM_BUFFERS; id++) {
        const struct pqfarm_buffer buffer = pqfarm_binding.buffers[id];
        if (!buffer.bytes) {
            continue;
        }
        const size_t with_guards = buffer.capacity + 2 * PQFARM_GUARD;
        if (raised) {
            ASAN_POISON_MEMORY_REGION(buffer.bytes - PQFARM_GUARD, with_guards);
            ASAN_UNPOISON_MEMORY_REGION(buffer.bytes, permitted_bytes(call, id));
        } else {
            ASAN_UNPOISON_MEMORY_REGION(buffer.bytes - PQFARM_GUARD, with_guards);
        }
        const bool holds_state = id == PQFARM_SECRET_KEY && pqfarm_binding.kept_key;
        if (pqfarm_call_reads(call, id) && !holds_state) {
            protect(buffer, raised ? PROT_READ : PROT_READ | PROT_WRITE);
        }
    }
}

static void run(struct pqfarm_call *call) {
    fence(call, true);
    pqfarm_call_once(call);
    fence(call, false);
}

int main(void) {
    static const struct pqfarm_program sanitize = {PQFARM_PROGRAM_KAT, "sanitize",
                                                   PQFARM_CLOCK_FAST, run};
    for (unsigned id = 0; id < PQFARM_BUFFERS; id++) {
        const struct pqfarm_buffer buffer = pqfarm_binding.buffers[id];
        if (buffer.bytes) {
            fprintf(stderr, "pqfarm: buffer %u at %p, %u bytes\n", id, (void *)buffer.bytes,
                    (unsigned)buffer.capacity);
        }
    }
    pqfarm_serve(&sanitize);
}
