#include "batch.h"

#include <string.h>

#include "blake2s.h"
#include "call.h"
#include "little_endian.h"
#include "randomness.h"

#define STEPS 3        /* of an exchange */
#define MOST_OUTPUTS 2 /* of a step */
#define STEP_BYTES (4 + MOST_OUTPUTS * (4 + PQFARM_DIGEST_BYTES))
#define ALTERATION_BYTES 5                      /* offset:u32 mask:u8 */
#define OUTCOME_BYTES (8 + PQFARM_DIGEST_BYTES) /* of a step with one output */

static const char MISSHAPEN[] = "the payload is no whole number of items, or has too many";
static const char INCOMPLETE[] = "this program lacks an operation of the batch";

static const struct pqfarm_row *step_of_exchange(unsigned step) {
    static const uint8_t operations[][STEPS] = {
        [PQFARM_KIND_KEM] = {PQFARM_KEYPAIR, PQFARM_ENCAPS, PQFARM_DECAPS},
        [PQFARM_KIND_SIGNATURE] = {PQFARM_KEYPAIR, PQFARM_SIGN, PQFARM_VERIFY},
    };
    return pqfarm_row_of(operations[pqfarm_binding.kind][step]);
}

/* Appends what the operation returns, and the length and digest of each output. */
static uint8_t *add_outcome(uint8_t *end, const struct pqfarm_row *operation) {
    struct pqfarm_call call = {.operation = operation};
    pqfarm_call_once(&call);
    end = pqfarm_put32(end, (uint32_t)call.returned);
    for (unsigned buffer = 0; buffer < PQFARM_BUFFERS; buffer++) {
        if (pqfarm_call_writes(&call, buffer)) {
            end = pqfarm_put32(end, call.reported_lengths[buffer]);
            pqfarm_blake2s(end, pqfarm_binding.buffers[buffer].bytes, pqfarm_lengths[buffer]);
            end += PQFARM_DIGEST_BYTES;
        }
    }
    return end;
}

static const char *run_exchange(const uint8_t *seed, uint32_t message_bytes, uint8_t *digest) {
    const char *refusal = pqfarm_seed(PQFARM_GENERATOR_CHEAP, seed, PQFARM_CHEAP_SEED_BYTES);
    if (refusal) {
        return refusal;
    }
    if (pqfarm_binding.kind == PQFARM_KIND_SIGNATURE) {
        uint8_t *message = pqfarm_binding.buffers[PQFARM_MESSAGE].bytes;
        memcpy(message, seed + PQFARM_CHEAP_SEED_BYTES, message_bytes);
        pqfarm_lengths[PQFARM_MESSAGE] = message_bytes;
    }
    uint8_t outcomes[STEPS * STEP_BYTES], *end = outcomes;
    for (unsigned step = 0; step < STEPS; step++) {
        const struct pqfarm_row *operation = step_of_exchange(step);
        if (!operation) {
            return INCOMPLETE;
        }
        end = add_outcome(end, operation);
    }
    pqfarm_blake2s(digest, outcomes, (uint32_t)(end - outcomes));
    return NULL;
}

const char *pqfarm_run_exchanges(const struct pqfarm_frame *command, uint8_t **end) {
    if (command->length < 1) {
        return MISSHAPEN;
    }
    const uint32_t message_bytes = command->payload[0];
    const size_t item_bytes = PQFARM_CHEAP_SEED_BYTES + message_bytes;
    if ((command->length - 1) % item_bytes != 0) {
        return MISSHAPEN;
    }
    if (message_bytes > pqfarm_binding.buffers[PQFARM_MESSAGE].capacity) {
        return "the message is longer than its buffer";
    }
    /* A digest is no longer than a seed, so the reply fits a frame. */
    for (size_t at = 1; at < command->length; at += item_bytes) {
        const char *refusal = run_exchange(command->payload + at, message_bytes, *end);
        if (refusal) {
            return refusal;
        }
        *end += PQFARM_DIGEST_BYTES;
    }
    return NULL;
}

const char *pqfarm_run_alterations(const struct pqfarm_frame *command, uint8_t **end) {
    const size_t count = command->length / ALTERATION_BYTES;
    if (command->length % ALTERATION_BYTES != 0 || count > PQFARM_MAX_PAYLOAD / OUTCOME_BYTES) {
        return MISSHAPEN;
    }
    const struct pqfarm_row *operation = step_of_exchange(STEPS - 1);
    if (!operation) {
        return INCOMPLETE;
    }
    const bool is_kem = pqfarm_binding.kind == PQFARM_KIND_KEM;
    const unsigned sent = is_kem ? PQFARM_CIPHERTEXT : PQFARM_SIGNED_MESSAGE;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *alteration = command->payload + i * ALTERATION_BYTES;
        const uint32_t offset = pqfarm_load32(alteration);
        if (offset >= pqfarm_lengths[sent]) {
            return "that byte lies past the end of the input";
        }
        uint8_t *byte = pqfarm_binding.buffers[sent].bytes + offset;
        *byte ^= alteration[4];
        *end = add_outcome(*end, operation);
        *byte ^= alteration[4];
    }
    return NULL;
}
