#ifndef FALCON_HASH_TO_POINT_H
#define FALCON_HASH_TO_POINT_H

#include <stddef.h>

#include "poly.h"

/* The specification's HashToPoint, of the nonce and then the message. */
void falcon_hash_to_point(falcon_poly *c, const uint8_t nonce[FALCON_NONCE_BYTES],
                          const uint8_t *message, size_t length);

#endif
