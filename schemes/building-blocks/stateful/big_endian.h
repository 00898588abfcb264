/* Numbers of up to eight bytes, most significant first. */
#ifndef BIG_ENDIAN_H
#define BIG_ENDIAN_H

#include <stdint.h>

static inline uint64_t load_number(const uint8_t *bytes, unsigned length) {
    uint64_t value = 0;
    for (unsigned i = 0; i < length; i++) {
        value = value << 8 | bytes[i];
    }
    return value;
}

/* A longer field begins with zeros. */
static inline void store_number(uint8_t *bytes, unsigned length, uint64_t value) {
    for (; length > 0; value >>= 8) {
        bytes[--length] = (uint8_t)value;
    }
}

#endif
