/* X25519 of the base point, which is three of the five products in an exchange. */
#ifndef X25519_BASE_POINT_H
#define X25519_BASE_POINT_H

#include "x25519.h"

void x25519_multiply_base(uint8_t product[X25519_BYTES], const uint8_t scalar[X25519_BYTES]);

#endif
