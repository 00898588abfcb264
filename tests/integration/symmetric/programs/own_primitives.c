/* Has a permutation and an AES of its own, with other ideas of what a state is. */
#include "fips202.h"
#include "nistseedexpander.h"
#include "report.h"

void KeccakF1600_StatePermute(uint64_t *state) {
    state[0] = 0x42;
}

void aes256_ecb(void) {
    __builtin_trap();
}

int main(void) {
    START();
    uint64_t state[25] = {0};
    KeccakF1600_StatePermute(state);
    report(state, 1);

    uint8_t output[32] = {0};
    shake128(output, 4, output, 0);
    report(output, 4);

    const uint8_t zeros[32] = {0};
    AES_XOF_struct expander;
    seedexpander_init(&expander, zeros, zeros, 17);
    seedexpander(&expander, output, 16);
    report(output, 16);
    return 0;
}
