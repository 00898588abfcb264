#include "cases.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "fips202.h"
#include "little_endian.h"
#include "randomness.h"

static uint8_t seed[PQFARM_CHEAP_SEED_BYTES];

void use_seed(uint32_t number) {
    pqfarm_put32(seed, number);
    shake256(seed, sizeof seed, seed, sizeof number);
    pqfarm_seed(PQFARM_GENERATOR_CHEAP, seed, sizeof seed);
}

void print_field(const char *name, const uint8_t *bytes, size_t length) {
    printf("%s=", name);
    for (size_t i = 0; i < length; i++) {
        printf("%02x", bytes[i]);
    }
    printf("\t");
}

void print_invalid(void) {
    printf("invalid=1\t");
}

void print_flip(unsigned bit) {
    print_invalid();
    printf("flip=%u\t", bit);
}

void print_case(const char *operations, bool may_refuse, const char *format, ...) {
    print_field("seed", seed, sizeof seed);
    printf("operations=%s\tmay_refuse=%d\tdescription=", operations, may_refuse);
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    printf("\n");
}

void require(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "Could not craft %s.\n", what);
        exit(1);
    }
}

int main(void) {
    use_seed(0);
    craft_cases();
    return 0;
}
