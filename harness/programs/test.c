/* Watches for an operation that writes where the API does not let it. */
#include "allocator.h"
#include "crc32.h"
#include "placement.h"
#include "program.h"
#include "restart.h"

const bool pqfarm_restarts = true;

static uint32_t calls PQFARM_STATE;

/* Never 00 or FF, the likeliest stray values, and different at each call, so that a stray write
 * cannot keep matching it. */
static uint8_t pattern(int32_t offset) {
    return (uint8_t)(0x40 + ((uint32_t)offset + 37 * calls) % 128);
}

static void fill(uint8_t *bytes, int32_t from, int32_t to) {
    for (int32_t offset = from; offset < to; offset++) {
        bytes[offset] = pattern(offset);
    }
}

/* Returns `to` if the pattern is whole. */
static int32_t first_change(const uint8_t *bytes, int32_t from, int32_t to) {
    while (from < to && bytes[from] == pattern(from)) {
        from++;
    }
    return from;
}

static void report(struct pqfarm_call *call, unsigned id, enum pqfarm_violation_kind kind,
                   int32_t offset) {
    if (call->violation_count < PQFARM_MAX_VIOLATIONS) {
        call->violations[call->violation_count++] = (struct pqfarm_violation){id, kind, offset};
    }
}

static uint32_t input_checksum(const struct pqfarm_call *call, unsigned id) {
    const struct pqfarm_buffer buffer = pqfarm_binding.buffers[id];
    return pqfarm_call_reads(call, id) ? pqfarm_crc32(0, buffer.bytes, buffer.capacity) : 0;
}

static void lay_pattern(const struct pqfarm_call *call, unsigned id) {
    const struct pqfarm_buffer buffer = pqfarm_binding.buffers[id];
    const int32_t capacity = (int32_t)buffer.capacity;
    fill(buffer.bytes, -PQFARM_GUARD, 0);
    fill(buffer.bytes, pqfarm_call_writes(call, id) ? 0 : capacity, capacity + PQFARM_GUARD);
}

static void check_pattern(struct pqfarm_call *call, unsigned id) {
    const struct pqfarm_buffer buffer = pqfarm_binding.buffers[id];
    const uint32_t room =
        pqfarm_call_writes(call, id) ? pqfarm_call_room(call, id) : buffer.capacity;
    const int32_t end = (int32_t)buffer.capacity + PQFARM_GUARD;

    const int32_t before = first_change(buffer.bytes, -PQFARM_GUARD, 0);
    if (before < 0) {
        report(call, id, PQFARM_WROTE_OUTSIDE, before);
    }
    const int32_t after = first_change(buffer.bytes, (int32_t)room, end);
    if (after < end) {
        report(call, id, PQFARM_WROTE_OUTSIDE, after);
    }
}

static void run(struct pqfarm_call *call) {
    uint32_t checksums[PQFARM_BUFFERS] = {0};
    calls++;
    for (unsigned id = 0; id < PQFARM_BUFFERS; id++) {
        if (pqfarm_binding.buffers[id].bytes) {
            lay_pattern(call, id);
            checksums[id] = input_checksum(call, id);
        }
    }

    pqfarm_heap_watch();
    pqfarm_call_as_placed(call);
    call->heap_bytes = pqfarm_heap_peak();

    /* Outputs first: a long overrun of one damages its neighbours, and is the thing to name. */
    for (unsigned id = 0; id < PQFARM_BUFFERS; id++) {
        if (pqfarm_call_writes(call, id)) {
            check_pattern(call, id);
        }
    }
    for (unsigned id = 0; id < PQFARM_BUFFERS; id++) {
        if (pqfarm_binding.buffers[id].bytes && !pqfarm_call_writes(call, id)) {
            check_pattern(call, id);
            if (input_checksum(call, id) != checksums[id]) {
                report(call, id, PQFARM_CHANGED_INPUT, 0);
            }
        }
    }
}

int main(void) {
    static const struct pqfarm_program test = {PQFARM_PROGRAM_TEST, "test", PQFARM_CLOCK_FAST, run};
    pqfarm_serve(&test);
}
