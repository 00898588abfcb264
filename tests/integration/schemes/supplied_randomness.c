/* A randombytes that asks the test. */
#include "randombytes.h"

static int (*draw)(uint8_t *, size_t);

void set_randomness(int (*source)(uint8_t *, size_t)) {
    draw = source;
}

int randombytes(uint8_t *output, size_t length) {
    return draw(output, length);
}
