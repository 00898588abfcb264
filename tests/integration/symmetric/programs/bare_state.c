/* Prints a state as it lies in memory, before and after the permutation. */
#include "keccakf1600.h"
#include "report.h"

int main(void) {
    START();
    uint64_t state[25] = {0};
    for (unsigned i = 0; i < sizeof state; i++) {
        const uint8_t byte = (uint8_t)(37 * i);
        KeccakF1600_StateXORBytes(state, &byte, i, 1);
    }
    report(state, sizeof state);
    KeccakF1600_StatePermute(state);
    report(state, sizeof state);
    return 0;
}
