#include "call.h"

#include "board.h"
#include "randomness.h"

uint32_t pqfarm_lengths[PQFARM_BUFFERS] PQFARM_STATE;
unsigned long long pqfarm_reported_length PQFARM_STATE;
volatile bool pqfarm_in_call PQFARM_STATE;
uint64_t pqfarm_total_count PQFARM_STATE;

#define BIT(buffer) (1u << PQFARM_##buffer)
#define SIGNS BIT(MESSAGE) | BIT(CONTEXT) | BIT(SECRET_KEY), BIT(SIGNED_MESSAGE)
#define VERIFIES BIT(SIGNED_MESSAGE) | BIT(MESSAGE) | BIT(CONTEXT) | BIT(PUBLIC_KEY), 0

/* Each is null unless binding.c defines it. */
__attribute__((weak)) pqfarm_function pqfarm_sign_detached, pqfarm_verify_detached,
    pqfarm_sign_in_context, pqfarm_verify_in_context, pqfarm_sign_internal, pqfarm_verify_internal,
    pqfarm_sign_mu, pqfarm_verify_mu, pqfarm_sign_crafted, pqfarm_tell_name;

static const struct {
    unsigned reads, writes;
    pqfarm_function *optional;
} ACCESS[PQFARM_OPERATIONS] = {
    [PQFARM_KEYPAIR] = {0, BIT(PUBLIC_KEY) | BIT(SECRET_KEY), NULL},
    [PQFARM_ENCAPS] = {BIT(PUBLIC_KEY), BIT(CIPHERTEXT) | BIT(SHARED_SECRET), NULL},
    [PQFARM_DECAPS] = {BIT(CIPHERTEXT) | BIT(SECRET_KEY), BIT(DECAPSULATED), NULL},
    [PQFARM_SIGN] = {BIT(MESSAGE) | BIT(SECRET_KEY), BIT(SIGNED_MESSAGE), NULL},
    [PQFARM_VERIFY] = {BIT(SIGNED_MESSAGE) | BIT(PUBLIC_KEY), BIT(OPENED_MESSAGE), NULL},
    [PQFARM_SIGN_DETACHED] = {SIGNS, pqfarm_sign_detached},
    [PQFARM_VERIFY_DETACHED] = {VERIFIES, pqfarm_verify_detached},
    [PQFARM_SIGN_IN_CONTEXT] = {SIGNS, pqfarm_sign_in_context},
    [PQFARM_VERIFY_IN_CONTEXT] = {VERIFIES, pqfarm_verify_in_context},
    [PQFARM_SIGN_INTERNAL] = {SIGNS, pqfarm_sign_internal},
    [PQFARM_VERIFY_INTERNAL] = {VERIFIES, pqfarm_verify_internal},
    [PQFARM_SIGN_MU] = {SIGNS, pqfarm_sign_mu},
    [PQFARM_VERIFY_MU] = {VERIFIES, pqfarm_verify_mu},
    [PQFARM_SIGN_CRAFTED] = {SIGNS, pqfarm_sign_crafted},
    [PQFARM_TELL_NAME] = {0, BIT(CONTEXT), pqfarm_tell_name},
};

pqfarm_function *pqfarm_function_of(unsigned operation) {
    if (operation < PQFARM_REQUIRED_OPERATIONS) {
        return pqfarm_binding.operations[operation];
    }
    return operation < PQFARM_OPERATIONS ? ACCESS[operation].optional : NULL;
}

bool pqfarm_call_reads(const struct pqfarm_call *call, unsigned buffer) {
    return ACCESS[call->operation].reads >> buffer & 1;
}

bool pqfarm_call_writes(const struct pqfarm_call *call, unsigned buffer) {
    return ACCESS[call->operation].writes >> buffer & 1;
}

uint32_t pqfarm_signature_bytes(void) {
    return pqfarm_binding.buffers[PQFARM_SIGNED_MESSAGE].capacity -
           pqfarm_binding.buffers[PQFARM_MESSAGE].capacity;
}

uint32_t pqfarm_call_room(const struct pqfarm_call *call, unsigned buffer) {
    switch (call->operation) {
    case PQFARM_SIGN:
        return pqfarm_lengths[PQFARM_MESSAGE] + pqfarm_signature_bytes();
    case PQFARM_VERIFY:
        return pqfarm_lengths[PQFARM_SIGNED_MESSAGE];
    default:
        return pqfarm_binding.buffers[buffer].capacity;
    }
}

static uint32_t output_length(const struct pqfarm_call *call, uint32_t capacity) {
    if (call->operation < PQFARM_SIGN) {
        return capacity;
    }
    if (call->operation == PQFARM_VERIFY && call->returned != 0) {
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

uint64_t pqfarm_call_once(struct pqfarm_call *call) {
    pqfarm_requests = (struct pqfarm_requests){0};
    pqfarm_reported_length = 0;
    const uint64_t count = pqfarm_measure(pqfarm_function_of(call->operation), &call->returned);

    for (unsigned buffer = 0; buffer < PQFARM_BUFFERS; buffer++) {
        if (pqfarm_call_writes(call, buffer)) {
            const uint32_t capacity = pqfarm_binding.buffers[buffer].capacity;
            const uint32_t length = output_length(call, capacity);
            call->reported_lengths[buffer] = length;
            pqfarm_lengths[buffer] = length < capacity ? length : capacity;
        }
    }
    return count;
}
