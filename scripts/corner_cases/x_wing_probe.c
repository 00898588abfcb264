/* X-Wing's found cases are ML-KEM's, from that probe. X25519 would take nearly all of its time. */
#include <string.h>

#include "x25519.h"

void __wrap_x25519_multiply_base(uint8_t *product, const uint8_t *scalar) {
    (void)scalar;
    memset(product, 0, X25519_BYTES);
}

int __wrap_x25519_agree(uint8_t *product, const uint8_t *point, const uint8_t *scalar) {
    (void)point, (void)scalar;
    memset(product, 0, X25519_BYTES);
    return 0;
}
