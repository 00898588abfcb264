/* Reads seeds, each with its message. Prints a line for each: its corners, and then its cost. */
#include "search.h"

#include <stdarg.h>
#include <stdio.h>

#include "randomness.h"

void note(bool holds, const char *format, ...) {
    if (holds) {
        va_list arguments;
        va_start(arguments, format);
        printf("0:");
        vprintf(format, arguments);
        printf("\t");
        va_end(arguments);
    }
}

void note_record(unsigned score, const char *words) {
    printf("%u:%s\t", score, words);
}

int main(void) {
    uint8_t input[PQFARM_CHEAP_SEED_BYTES + MESSAGE_BYTES];
    while (fread(input, sizeof input, 1, stdin) == 1) {
        pqfarm_seed(PQFARM_GENERATOR_CHEAP, input, PQFARM_CHEAP_SEED_BYTES);
        printf("%u\n", probe_exchange(input + PQFARM_CHEAP_SEED_BYTES, MESSAGE_BYTES));
    }
    return 0;
}
