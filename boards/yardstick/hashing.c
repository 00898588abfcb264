/* Key generation is 500 permutations of Keccak, which is much of most schemes' work. So a busy
 * neighbour slows it about as much as it slows them. */
#include "api.h"
#include "fips202.h"

#define PERMUTATIONS 500

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    (void)sk;
    for (unsigned done = 0; done < PERMUTATIONS; done++) {
        sha3_256(pk, pk, CRYPTO_PUBLICKEYBYTES);
    }
    return 0;
}
