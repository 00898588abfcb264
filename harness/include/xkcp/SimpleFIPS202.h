/* XKCP's SHA-3 and SHAKE in one call, on the farm's Keccak. Lengths are in bytes. */
#ifndef PQFARM_XKCP_SIMPLE_H
#define PQFARM_XKCP_SIMPLE_H

#include "KeccakSponge.h"

#ifdef __cplusplus
extern "C" {
#endif

int PQFARM_XKCP(SHAKE128, unsigned char *output, size_t output_length, const unsigned char *input,
                size_t length);
int PQFARM_XKCP(SHAKE256, unsigned char *output, size_t output_length, const unsigned char *input,
                size_t length);
int PQFARM_XKCP(SHA3_224, unsigned char *digest, const unsigned char *input, size_t length);
int PQFARM_XKCP(SHA3_256, unsigned char *digest, const unsigned char *input, size_t length);
int PQFARM_XKCP(SHA3_384, unsigned char *digest, const unsigned char *input, size_t length);
int PQFARM_XKCP(SHA3_512, unsigned char *digest, const unsigned char *input, size_t length);

#ifdef __cplusplus
}
#endif

#endif
