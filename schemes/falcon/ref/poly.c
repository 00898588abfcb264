/* The roots are computed as they are needed, as a table would take as much flash as the code. */
#include "poly.h"

uint16_t falcon_power(uint32_t base, uint32_t exponent) {
    uint16_t power = 1;
    for (; exponent > 0; exponent >>= 1) {
        if (exponent & 1) {
            power = falcon_multiply(power, base);
        }
        base = falcon_multiply(base, base);
    }
    return power;
}

static uint16_t add(uint32_t a, uint32_t b) {
    return falcon_subtract(a, FALCON_Q - b);
}

/* Counts with the bits of an index reversed. After a layer's last block it gives 0. */
static unsigned next_block(unsigned start, unsigned half) {
    unsigned bit = FALCON_N / 2;
    for (; bit > half && (start & bit); bit >>= 1) {
        start ^= bit;
    }
    return bit > half ? start | bit : 0;
}

/* A layer's blocks, taken in that order, split at the odd powers of psi^half. */
void falcon_ntt(falcon_poly *poly) {
    for (unsigned half = FALCON_N / 2; half > 0; half >>= 1) {
        uint16_t root = falcon_power(FALCON_PSI, half);
        const uint16_t step = falcon_multiply(root, root);
        unsigned start = 0;
        do {
            for (uint16_t *low = poly->at + start, *end = low + half; low < end; low++) {
                const uint16_t turned = falcon_multiply(low[half], root);
                low[half] = falcon_subtract(*low, turned);
                *low = add(*low, turned);
            }
            root = falcon_multiply(root, step);
            start = next_block(start, half);
        } while (start != 0);
    }
}

void falcon_inverse_ntt(falcon_poly *poly) {
    for (unsigned half = 1; half < FALCON_N; half <<= 1) {
        uint16_t root = falcon_power(FALCON_PSI, 2 * FALCON_N - half);
        const uint16_t step = falcon_multiply(root, root);
        unsigned start = 0;
        do {
            for (uint16_t *low = poly->at + start, *end = low + half; low < end; low++) {
                const uint32_t difference = *low + FALCON_Q - low[half];
                *low = add(*low, low[half]);
                low[half] = falcon_multiply(difference, root);
            }
            root = falcon_multiply(root, step);
            start = next_block(start, half);
        } while (start != 0);
    }
    /* n divides q - 1, so this is 1/n. */
    const uint32_t scale = FALCON_Q - (FALCON_Q - 1) / FALCON_N;
    for (unsigned i = 0; i < FALCON_N; i++) {
        poly->at[i] = falcon_multiply(poly->at[i], scale);
    }
}
