#include "pqm4-2018/fips202.h"
#include "pqm4-2018/randombytes.h"
#include "report.h"
#include "rng.h"

int main(void) {
    START();
    const uint8_t message[] = {'a', 'b', 'c'};
    uint8_t output[SHAKE128_RATE] = {0};
    uint64_t state[25];

    randombytes_init(output, NULL, 256);
    randombytes(output, 32);
    report(output, 32);
    sha3_256(output, message, sizeof message);
    report(output, 32);
    sha3_512(output, message, sizeof message);
    report(output, 64);
    shake128(output, 32, message, sizeof message);
    report(output, 32);
    shake256(output, 32, message, sizeof message);
    report(output, 32);
    shake128_absorb(state, message, sizeof message);
    shake128_squeezeblocks(output, 1, state);
    report(output, SHAKE128_RATE);
    shake256_absorb(state, message, sizeof message);
    shake256_squeezeblocks(output, 1, state);
    report(output, SHAKE256_RATE);
    return 0;
}
