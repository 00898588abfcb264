/* Keys and signatures, from bytes. Each has one encoding, and any other gives false. */
#ifndef FALCON_DECODE_H
#define FALCON_DECODE_H

#include <stdbool.h>
#include <stddef.h>

#include "poly.h"

bool falcon_decode_key(falcon_poly *h, const uint8_t pk[FALCON_PK_BYTES]);

/* The specification's Decompress. Only the padded form may have whole bytes left, all zero. */
bool falcon_decompress(falcon_poly *s2, const uint8_t *bytes, size_t length);

#endif
