/* These come before the real library's on a host, since known answers need the farm's generator. */
#include "../replaceable.h"
#include "libcrypto/openssl/rand.h"
#include "randombytes.h"

REPLACEABLE int RAND_bytes(unsigned char *output, int length) {
    return length >= 0 && randombytes(output, (size_t)length) == 0;
}

REPLACEABLE_ALIAS(RAND_priv_bytes, RAND_bytes);
