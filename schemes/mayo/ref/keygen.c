#include "api.h"
#include "randombytes.h"
#include "trapdoor.h"

int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    if (randombytes(sk, SECRET_SEED_BYTES) != 0) {
        return -1;
    }
    make_compact_public_key(pk, sk);
    return 0;
}
