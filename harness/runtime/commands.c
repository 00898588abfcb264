/* The commands of docs/reference/protocol.md. Each handler returns null, or else why it refuses. */
#include "batch.h"
#include "blake2s.h"
#include "little_endian.h"
#include "placement.h"
#include "program.h"
#include "randomness.h"
#include "restart.h"

#define PROTOCOL_VERSION 1
#define MAX_READ 512
#define PLACE_BYTES 5 /* buffer:u8 offset:u32 */

static const char WRONG_LENGTH[] = "the payload has the wrong length for this command";
static const char NO_SUCH_COMMAND[] = "there is no such command";

struct reply {
    uint8_t bytes[PQFARM_MAX_PAYLOAD];
    uint8_t *end;
};

static void add8(struct reply *reply, uint32_t value) {
    reply->end = pqfarm_put8(reply->end, value);
}

static void add32(struct reply *reply, uint32_t value) {
    reply->end = pqfarm_put32(reply->end, value);
}

static uint32_t capacity(unsigned buffer) {
    return pqfarm_binding.buffers[buffer].capacity;
}

static const char *hello(const struct pqfarm_program *program, const struct pqfarm_frame *command,
                         struct reply *reply) {
    if (command->length != 4) {
        return WRONG_LENGTH;
    }
    uint32_t operations = 0;
    for (const struct pqfarm_row *row = pqfarm_binding.rows; row->function; row++) {
        operations |= 1u << row->number;
    }
    const bool is_kem = pqfarm_binding.kind == PQFARM_KIND_KEM;
    const struct pqfarm_stack stack = pqfarm_board_stack();

    add32(reply, pqfarm_load32(command->payload));
    add8(reply, PROTOCOL_VERSION);
    add8(reply, program->id);
    add8(reply, pqfarm_binding.kind);
    add8(reply, pqfarm_board_counter());
    add32(reply, operations);
    add32(reply, capacity(PQFARM_PUBLIC_KEY));
    add32(reply, capacity(PQFARM_SECRET_KEY));
    add32(reply, is_kem ? capacity(PQFARM_CIPHERTEXT) : pqfarm_signature_bytes());
    add32(reply, capacity(PQFARM_SHARED_SECRET));
    add32(reply, capacity(PQFARM_MESSAGE));
    add32(reply, (uint32_t)((uintptr_t)stack.top - (uintptr_t)stack.bottom));
    return NULL;
}

/* Finds `count` bytes at the buffer and offset with which a payload starts. */
static const char *locate(const uint8_t *payload, size_t count, uint8_t **place) {
    const unsigned buffer = payload[0];
    const uint32_t offset = pqfarm_load32(payload + 1);
    if (buffer >= PQFARM_BUFFERS || !pqfarm_binding.buffers[buffer].bytes) {
        return "this scheme has no such buffer";
    }
    if (offset > capacity(buffer) || count > capacity(buffer) - offset) {
        return "that reaches past the end of the buffer";
    }
    *place = pqfarm_binding.buffers[buffer].bytes + offset;
    return NULL;
}

static const char *write_bytes(const struct pqfarm_frame *command) {
    if (command->length < PLACE_BYTES) {
        return WRONG_LENGTH;
    }
    const size_t count = command->length - PLACE_BYTES;
    uint8_t *place;
    const char *refusal = locate(command->payload, count, &place);
    if (!refusal) {
        memcpy(place, command->payload + PLACE_BYTES, count);
        pqfarm_lengths[command->payload[0]] = pqfarm_load32(command->payload + 1) + (uint32_t)count;
    }
    return refusal;
}

static const char *read_bytes(const struct pqfarm_frame *command, struct reply *reply) {
    if (command->length != PLACE_BYTES + 2) {
        return WRONG_LENGTH;
    }
    const size_t count = command->payload[PLACE_BYTES] + 256u * command->payload[PLACE_BYTES + 1];
    if (count > MAX_READ) {
        return "at most 512 bytes can be read at once";
    }
    uint8_t *place;
    const char *refusal = locate(command->payload, count, &place);
    if (!refusal) {
        memcpy(reply->end, place, count);
        reply->end += count;
    }
    return refusal;
}

static const char *flip(const struct pqfarm_frame *command) {
    if (command->length != PLACE_BYTES + 1) {
        return WRONG_LENGTH;
    }
    uint8_t *place;
    const char *refusal = locate(command->payload, 1, &place);
    if (!refusal) {
        *place ^= command->payload[PLACE_BYTES];
    }
    return refusal;
}

static const char *seed(const struct pqfarm_frame *command) {
    if (command->length < 1) {
        return WRONG_LENGTH;
    }
    return pqfarm_seed(command->payload[0], command->payload + 1, command->length - 1);
}

static void add_requests(struct reply *reply) {
    const uint32_t count = pqfarm_requests.count;
    const uint32_t logged = count < PQFARM_LOGGED_REQUESTS ? count : PQFARM_LOGGED_REQUESTS;
    add8(reply, pqfarm_requests.exhausted);
    add32(reply, count);
    add8(reply, logged);
    for (uint32_t i = 0; i < logged; i++) {
        add32(reply, pqfarm_requests.sizes[i]);
    }
}

static void add_outputs(struct reply *reply, const struct pqfarm_call *call) {
    uint8_t *count = reply->end;
    add8(reply, 0);
    for (unsigned buffer = 0; buffer < PQFARM_BUFFERS; buffer++) {
        if (pqfarm_call_writes(call, buffer)) {
            ++*count;
            add8(reply, buffer);
            add32(reply, call->reported_lengths[buffer]);
            pqfarm_blake2s(reply->end, pqfarm_binding.buffers[buffer].bytes,
                           pqfarm_lengths[buffer]);
            reply->end += PQFARM_DIGEST_BYTES;
        }
    }
}

static void add_findings(struct reply *reply, const struct pqfarm_call *call) {
    add8(reply, call->violation_count);
    for (unsigned i = 0; i < call->violation_count; i++) {
        add8(reply, call->violations[i].buffer);
        add8(reply, call->violations[i].kind);
        add32(reply, (uint32_t)call->violations[i].offset);
    }
    add8(reply, call->figure_count);
    for (unsigned i = 0; i < call->figure_count; i++) {
        reply->end = pqfarm_put64(reply->end, call->figures[i]);
    }
}

static const char *call_operation(const struct pqfarm_program *program,
                                  const struct pqfarm_frame *command, struct reply *reply) {
    if (command->length != 2) {
        return WRONG_LENGTH;
    }
    const struct pqfarm_row *operation = pqfarm_row_of(command->payload[0]);
    const unsigned repeats = command->payload[1];
    if (!operation) {
        return "this scheme has no such operation";
    }
    if (program->id == PQFARM_PROGRAM_SPEED && (repeats < 1 || repeats > PQFARM_MAX_REPEATS)) {
        return "an operation can be repeated 1 to 32 times";
    }
    struct pqfarm_call call = {.operation = operation, .repeats = repeats};
    program->run(&call);

    add32(reply, (uint32_t)call.returned);
    add_requests(reply);
    add_outputs(reply, &call);
    add_findings(reply, &call);
    add32(reply, call.heap_bytes);
    return NULL;
}

static const char *restart(const struct pqfarm_frame *command) {
    if (command->length != 0) {
        return WRONG_LENGTH;
    }
    pqfarm_restart(NULL);
    return NULL;
}

static const char *counts(const struct pqfarm_frame *command, struct reply *reply) {
    if (command->length != 0) {
        return WRONG_LENGTH;
    }
    reply->end = pqfarm_put64(reply->end, pqfarm_constructor_count);
    reply->end = pqfarm_put64(reply->end, pqfarm_total_count);
    return NULL;
}

static const char *set_placement(const struct pqfarm_frame *command) {
    if (command->length != 5) {
        return WRONG_LENGTH;
    }
    const uint32_t masks = pqfarm_load32(command->payload);
    pqfarm_placement =
        (struct pqfarm_placement){(uint16_t)masks, (uint16_t)(masks >> 16), command->payload[4]};
    return NULL;
}

static const char *dispatch(const struct pqfarm_program *program,
                            const struct pqfarm_frame *command, struct reply *reply) {
    switch (command->type) {
    case PQFARM_FRAME_HELLO:
        return hello(program, command, reply);
    case PQFARM_FRAME_WRITE:
        return write_bytes(command);
    case PQFARM_FRAME_READ:
        return read_bytes(command, reply);
    case PQFARM_FRAME_FLIP:
        return flip(command);
    case PQFARM_FRAME_SEED:
        return seed(command);
    case PQFARM_FRAME_CALL:
        return call_operation(program, command, reply);
    case PQFARM_FRAME_RESTART:
        return restart(command);
    case PQFARM_FRAME_EXCHANGES:
        return pqfarm_run_exchanges(command, &reply->end);
    case PQFARM_FRAME_ALTERATIONS:
        return pqfarm_run_alterations(command, &reply->end);
    case PQFARM_FRAME_COUNTS:
        return counts(command, reply);
    case PQFARM_FRAME_PLACE:
        return program->id == PQFARM_PROGRAM_TEST ? set_placement(command) : NO_SUCH_COMMAND;
    default:
        return NO_SUCH_COMMAND;
    }
}

void pqfarm_obey(const struct pqfarm_program *program, const struct pqfarm_frame *command) {
    struct reply reply;
    reply.end = reply.bytes;
    const char *refusal = dispatch(program, command, &reply);
    if (refusal) {
        pqfarm_frame_send(PQFARM_FRAME_REFUSAL, refusal, strlen(refusal));
    } else {
        pqfarm_frame_send(command->type | PQFARM_FRAME_REPLY, reply.bytes,
                          (size_t)(reply.end - reply.bytes));
    }
}
