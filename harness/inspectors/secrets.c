/* For a run under valgrind: marks secrets as undefined, so that memcheck reports each branch and
 * address that depends on one.
 *
 *   secrets MILLISECONDS FROM:TO... HEX...
 *
 * Those are the CPU time after which a call is cut short, or 0; the secret key's secret ranges;
 * and the public values.
 *
 * The linker's --wrap brings the calls that matter through here. */
#define _GNU_SOURCE
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <valgrind/memcheck.h>

#include "program.h"

#define MAX_ITEMS 16
#define MAX_VALUE_BYTES 64
#define KECCAK_BYTES 200

static struct {
    unsigned from, to;
} ranges[MAX_ITEMS];
static struct {
    uint8_t bytes[MAX_VALUE_BYTES];
    size_t length;
    bool seen;
} values[MAX_ITEMS];
static unsigned range_count, value_count, milliseconds, operation_number;

/* The agent turns each division into a trap, and writes its stub here: see division_stubs.py. */
extern const struct stub {
    uint32_t division;
    uint8_t code[60];
} pqfarm_division_stubs[];
__asm__(".pushsection .text.pqfarm_division_stubs, \"ax\", @progbits\n"
        ".balign 64\n"
        ".globl pqfarm_division_stubs\n"
        ".type pqfarm_division_stubs, @object\n"
        "pqfarm_division_stubs: .zero 64 * 4096\n"
        ".size pqfarm_division_stubs, . - pqfarm_division_stubs\n"
        ".popsection");
__attribute__((used, retain)) uint64_t pqfarm_division_rcx;

/* Valgrind keeps the registers' marks across a signal. */
static void on_trap(int number, siginfo_t *info, void *context) {
    (void)info;
    greg_t *pc = &((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    --*pc;
    for (const struct stub *stub = pqfarm_division_stubs; stub->division; stub++) {
        if (stub->division == *pc) {
            *pc = (greg_t)stub->code;
            return;
        }
    }
    signal(number, SIG_DFL); /* It is the implementation's own, and comes again. */
}

static sigjmp_buf out_of_time;

static void on_timer(int number) {
    siglongjmp(out_of_time, number);
}

static void set_timer(unsigned after) {
    const struct itimerval once = {.it_value = {after / 1000, after % 1000 * 1000}};
    setitimer(ITIMER_PROF, &once, NULL);
}

/* Clears the taint of each public value that lies in these bytes, at a multiple of 8. */
static void find_public_values(const void *data, size_t length) {
    uint8_t copy[KECCAK_BYTES];
    length = length < sizeof copy ? length : sizeof copy;
    memcpy(copy, data, length);
    VALGRIND_MAKE_MEM_DEFINED(copy, length);
    for (unsigned i = 0; i < value_count; i++) {
        for (size_t at = 0; at + values[i].length <= length; at += 8) {
            if (copy[at] == values[i].bytes[0] &&
                memcmp(copy + at, values[i].bytes, values[i].length) == 0) {
                VALGRIND_MAKE_MEM_DEFINED((const uint8_t *)data + at, values[i].length);
                if (!values[i].seen) {
                    VALGRIND_PRINTF("pqfarm: public value found\n");
                }
                values[i].seen = true;
            }
        }
    }
}

int __real_randombytes(uint8_t *output, size_t length);
void __real_pqfarm_keccak_permute(uint64_t *state);

int __wrap_randombytes(uint8_t *output, size_t length) {
    const int returned = __real_randombytes(output, length);
    VALGRIND_MAKE_MEM_UNDEFINED(output, length);
    find_public_values(output, length);
    return returned;
}

int __wrap_PQCLEAN_randombytes(uint8_t *output, size_t length) {
    return __wrap_randombytes(output, length);
}

void __wrap_pqfarm_keccak_permute(uint64_t *state) {
    __real_pqfarm_keccak_permute(state);
    find_public_values(state, KECCAK_BYTES);
}

void __wrap_crypto_declassify(const void *data, size_t length) {
    static bool told;
    if (!told) {
        VALGRIND_PRINTF("pqfarm: declassifies\n");
    }
    told = true;
    VALGRIND_MAKE_MEM_DEFINED(data, length);
}

/* The count depends on nothing secret, but what the call returns may. */
uint64_t __real_pqfarm_board_measure(int (*operation)(void), int *returned);

uint64_t __wrap_pqfarm_board_measure(int (*operation)(void), int *returned) {
    if (sigsetjmp(out_of_time, true)) {
        VALGRIND_PRINTF("pqfarm: cut short %u\n", operation_number);
        pqfarm_reported_length = 0;
        *returned = -1;
        return 0;
    }
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO}, NULL);
    signal(SIGPROF, on_timer);
    set_timer(milliseconds);
    const uint64_t count = __real_pqfarm_board_measure(operation, returned);
    set_timer(0);
    VALGRIND_MAKE_MEM_DEFINED(returned, sizeof *returned);
    VALGRIND_MAKE_MEM_DEFINED(&pqfarm_reported_length, sizeof pqfarm_reported_length);
    return count;
}

static void run(struct pqfarm_call *call) {
    operation_number = call->operation->number;
    VALGRIND_PRINTF("pqfarm: operation %u\n", operation_number);
    const uint8_t *key = pqfarm_binding.buffers[PQFARM_SECRET_KEY].bytes;
    for (unsigned i = 0; pqfarm_call_reads(call, PQFARM_SECRET_KEY) && i < range_count; i++) {
        VALGRIND_MAKE_MEM_UNDEFINED(key + ranges[i].from, ranges[i].to - ranges[i].from);
    }
    pqfarm_call_once(call);
    for (unsigned id = 0; id < PQFARM_BUFFERS; id++) {
        VALGRIND_MAKE_MEM_DEFINED(pqfarm_binding.buffers[id].bytes,
                                  pqfarm_binding.buffers[id].capacity);
    }
    VALGRIND_PRINTF("pqfarm: returned\n");
}

static void read_argument(const char *text) {
    if (strchr(text, ':')) {
        sscanf(text, "%u:%u", &ranges[range_count].from, &ranges[range_count].to);
        range_count++;
        return;
    }
    size_t *length = &values[value_count].length;
    while (*length < MAX_VALUE_BYTES &&
           sscanf(text + 2 * *length, "%2hhx", &values[value_count].bytes[*length]) == 1) {
        ++*length;
    }
    value_count++;
}

int main(int count, char **arguments) {
    static const struct pqfarm_program secrets = {PQFARM_PROGRAM_KAT, "secrets", PQFARM_CLOCK_FAST,
                                                  run};
    sscanf(arguments[1], "%u", &milliseconds);
    for (int i = 2; i < count && i < 2 + MAX_ITEMS; i++) {
        read_argument(arguments[i]);
    }
    pqfarm_serve(&secrets);
}
