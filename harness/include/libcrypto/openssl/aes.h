/* AES encryption of one block. See opensslv.h. */
#ifndef PQFARM_OPENSSL_AES_H
#define PQFARM_OPENSSL_AES_H

#include "opensslv.h"

#define AES_BLOCK_SIZE 16

typedef struct {
    uint32_t round_keys[8 * 15];
    unsigned rounds;
} AES_KEY;

int PQFARM_OPENSSL(AES_set_encrypt_key, const unsigned char *key, int bits, AES_KEY *expanded);
void PQFARM_OPENSSL(AES_encrypt, const unsigned char *input, unsigned char *output,
                    const AES_KEY *key);

#endif
