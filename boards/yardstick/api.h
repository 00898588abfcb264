/* The yardstick has the shape of a KEM, so that the ordinary harness can run it. */
#ifndef YARDSTICK_API_H
#define YARDSTICK_API_H

#include <stdint.h>

#define CRYPTO_ALGNAME "Yardstick"
#define CRYPTO_PUBLICKEYBYTES 32
#define CRYPTO_SECRETKEYBYTES 1
#define CRYPTO_CIPHERTEXTBYTES 1
#define CRYPTO_BYTES 1

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk);

#define crypto_kem_enc(ct, ss, pk) (-1)
#define crypto_kem_dec(ss, ct, sk) (-1)

#endif
