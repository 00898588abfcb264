#include "call.h"

#include <string.h>

#include "board.h"
#include "randomness.h"

uint32_t pqfarm_lengths[PQFARM_BUFFERS] PQFARM_STATE;
unsigned long long pqfarm_reported_length PQFARM_STATE;
volatile bool pqfarm_in_call PQFARM_STATE;
uint64_t pqfarm_total_count PQFARM_STATE;

const struct pqfarm_row *pqfarm_row_of(unsigned operation) {
    for (const struct pqfarm_row *row = pqfarm_binding.rows; row->function; row++) {
        if (row->number == operation) {
            return row;
        }
    }
    return NULL;
}

bool pqfarm_call_reads(const struct pqfarm_call *call, unsigned buffer) {
    return call->operation->reads >> buffer & 1;
}

bool pqfarm_call_writes(const struct pqfarm_call *call, unsigned buffer) {
    return call->operation->writes >> buffer & 1;
}

uint32_t pqfarm_signature_bytes(void) {
    return pqfarm_binding.buffers[PQFARM_SIGNED_MESSAGE].capacity -
           pqfarm_binding.buffers[PQFARM_MESSAGE].capacity;
}

uint32_t pqfarm_call_room(const struct pqfarm_call *call, unsigned buffer) {
    switch (call->operation->length) {
    case PQFARM_SIGNED:
        return pqfarm_lengths[PQFARM_MESSAGE] + pqfarm_signature_bytes();
    case PQFARM_OPENED:
        return pqfarm_lengths[PQFARM_SIGNED_MESSAGE];
    default:
        return pqfarm_binding.buffers[buffer].capacity;
    }
}

static uint32_t output_length(const struct pqfarm_call *call, unsigned buffer) {
    if (call->operation->length == PQFARM_FIXED || buffer == PQFARM_PUBLIC_KEY) {
        return pqfarm_binding.buffers[buffer].capacity;
    }
    if (call->operation->length == PQFARM_OPENED && call->returned != 0) {
        return 0;
    }
    return pqfarm_reported_length > UINT32_MAX ? UINT32_MAX : (uint32_t)pqfarm_reported_length;
}

uint64_t pqfarm_measure(pqfarm_function *function, int *returned) {
    pqfarm_in_call = true;
    const uint64_t count = pqfarm_board_measure(function, returned);
    pqfarm_in_call = false;
    pqfarm_total_count += count;
    return count;
}

/* A stateful signer's key is put back, so that a call can be repeated as any other can. */
static uint64_t measure_and_rewind(struct pqfarm_call *call) {
    const struct pqfarm_buffer buffer = pqfarm_binding.buffers[PQFARM_SECRET_KEY];
    uint8_t *const key = call->is_placed ? pqfarm_places[PQFARM_SECRET_KEY] : buffer.bytes;
    const bool rewinds = pqfarm_binding.kept_key && pqfarm_call_reads(call, PQFARM_SECRET_KEY);
    if (rewinds) {
        memcpy(pqfarm_binding.kept_key, key, buffer.capacity);
    }
    const uint64_t count = pqfarm_measure(call->operation->function, &call->returned);
    if (rewinds) {
        memcpy(key, pqfarm_binding.kept_key, buffer.capacity);
    }
    return count;
}

uint64_t pqfarm_call_once(struct pqfarm_call *call) {
    pqfarm_requests = (struct pqfarm_requests){0};
    pqfarm_reported_length = 0;
    const uint64_t count = measure_and_rewind(call);

    for (unsigned buffer = 0; buffer < PQFARM_BUFFERS; buffer++) {
        if (pqfarm_call_writes(call, buffer)) {
            const uint32_t capacity = pqfarm_binding.buffers[buffer].capacity;
            const uint32_t length = output_length(call, buffer);
            call->reported_lengths[buffer] = length;
            pqfarm_lengths[buffer] = length < capacity ? length : capacity;
        }
    }
    return count;
}
