/* Constant-time AES for the library's own use, under names that no implementation replaces. */
#ifndef PQFARM_AES_BITSLICED_H
#define PQFARM_AES_BITSLICED_H

#include "aes.h"

void pqfarm_bitsliced_set_key(aes256ctx *context, const unsigned char *key);
void pqfarm_bitsliced_encrypt(unsigned char *output, const unsigned char *input, size_t blocks,
                              const aes256ctx *context);

/* For a key of any length: 10, 12 or 14 rounds. */
void pqfarm_bitsliced_set_rounds(uint32_t *round_keys, unsigned rounds, const uint8_t *key);
void pqfarm_bitsliced_encrypt_rounds(const uint32_t *round_keys, unsigned rounds, uint8_t *output,
                                     const uint8_t *input, size_t blocks);

#endif
