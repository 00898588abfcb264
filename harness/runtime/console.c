/* Plain text for a person at a serial terminal. It avoids printf, which would take flash and heap
 * from the implementation. */
#include <string.h>

#include "program.h"
#include "randomness.h"

#define MESSAGE_BYTES 32

static const char *const BUFFER_NAMES[PQFARM_BUFFERS] = {
    "public key", "secret key",     "ciphertext",     "shared secret", "decapsulated secret",
    "message",    "signed message", "opened message", "context"};

static void print(const char *text) {
    while (*text) {
        pqfarm_board_send((uint8_t)*text++);
    }
}

static void print_line(const char *text) {
    print(text);
    print("\r\n");
    pqfarm_board_flush();
}

static void print_number(int64_t number) {
    if (number < 0) {
        print("-");
        number = -number;
    }
    if (number >= 10) {
        print_number(number / 10);
    }
    pqfarm_board_send((uint8_t)('0' + number % 10));
}

static void print_violation(const struct pqfarm_violation *violation) {
    print(violation->kind == PQFARM_CHANGED_INPUT ? ", changed the " : ", wrote outside the ");
    print(BUFFER_NAMES[violation->buffer]);
    if (violation->kind == PQFARM_WROTE_OUTSIDE) {
        print(" at offset ");
        print_number(violation->offset);
    }
}

static const char *unit(const struct pqfarm_program *program) {
    if (program->id == PQFARM_PROGRAM_STACK) {
        return " bytes of stack";
    }
    return pqfarm_board_counter() == PQFARM_COUNTER_RDTSC ? " ticks" : " cycles";
}

static void run_operation(const struct pqfarm_program *program, enum pqfarm_operation operation,
                          const char *name) {
    struct pqfarm_call call = {.operation = pqfarm_row_of(operation), .repeats = 1};
    program->run(&call);

    print(name);
    print(": returned ");
    print_number(call.returned);
    for (unsigned i = 0; i < call.violation_count; i++) {
        print_violation(&call.violations[i]);
    }
    if (call.figure_count > 0) {
        print(", ");
        print_number((int64_t)call.figures[0]);
        print(unit(program));
    }
    print_line("");
}

static bool equal(unsigned first, unsigned second) {
    return pqfarm_lengths[first] == pqfarm_lengths[second] &&
           memcmp(pqfarm_binding.buffers[first].bytes, pqfarm_binding.buffers[second].bytes,
                  pqfarm_lengths[first]) == 0;
}

static void run_exchange(const struct pqfarm_program *program) {
    run_operation(program, PQFARM_ENCAPS, "encaps");
    run_operation(program, PQFARM_DECAPS, "decaps");
    print_line(equal(PQFARM_SHARED_SECRET, PQFARM_DECAPSULATED_SECRET)
                   ? "The shared secrets agree."
                   : "The shared secrets DIFFER.");
}

static void run_signature(const struct pqfarm_program *program) {
    const struct pqfarm_buffer message = pqfarm_binding.buffers[PQFARM_MESSAGE];
    const uint32_t length = message.capacity < MESSAGE_BYTES ? message.capacity : MESSAGE_BYTES;
    memset(message.bytes, 'm', length);
    pqfarm_lengths[PQFARM_MESSAGE] = length;

    run_operation(program, PQFARM_SIGN, "sign");
    run_operation(program, PQFARM_VERIFY, "verify");
    print_line(equal(PQFARM_MESSAGE, PQFARM_OPENED_MESSAGE) ? "The signature opens."
                                                            : "The signature does NOT open.");
}

static void run_all(const struct pqfarm_program *program) {
    pqfarm_seed(PQFARM_GENERATOR_CHEAP, (const uint8_t *)"pqfarm, by hand.",
                PQFARM_CHEAP_SEED_BYTES);
    run_operation(program, PQFARM_KEYPAIR, "keypair");
    if (pqfarm_binding.kind == PQFARM_KIND_KEM) {
        run_exchange(program);
    } else {
        run_signature(program);
    }
}

void pqfarm_console_greet(const struct pqfarm_program *program) {
    print("pqfarm ");
    print(program->name);
    print_line(". Type run and Enter to run every operation once.");
}

void pqfarm_console_feed(const struct pqfarm_program *program, uint8_t typed) {
    /* Only the end of a line counts, so noise from plugging in the cable does no harm. */
    static char latest[3] PQFARM_STATE;
    if ((typed == '\r' || typed == '\n') && memcmp(latest, "run", sizeof latest) == 0) {
        run_all(program);
    }
    latest[0] = latest[1];
    latest[1] = latest[2];
    latest[2] = (char)typed;
}
