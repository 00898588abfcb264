/* Vectors over GF(16) = GF(2)[x] / (x^4 + x + 1) or GF(256) = GF(2)[x] / (x^8 + x^4 + x^3 + x + 1).
 *
 * A vector is packed as keys hold it, with the first element in the low bits of the first byte.
 * Its length is in bytes, and is at least a word. Scalars take a byte each. Everything here runs in
 * constant time. */
#ifndef MULTIVARIATE_VECTORS_H
#define MULTIVARIATE_VECTORS_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "params.h"

#define FIELD_SIZE (1u << FIELD_BITS)
#define ELEMENTS_PER_BYTE (8 / FIELD_BITS)

/* As many elements as a register holds. */
typedef size_t word;

static inline word load_word(const uint8_t *bytes) {
    word value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

static inline void store_word(uint8_t *bytes, word value) {
    memcpy(bytes, &value, sizeof value);
}

/* Each element times x. */
static inline word times_x(word elements) {
    const word highest = elements & (SIZE_MAX / (FIELD_SIZE - 1)) << (FIELD_BITS - 1);
    return (elements ^ highest) << 1 ^ (highest >> (FIELD_BITS - 1)) * (FIELD_BITS == 4 ? 3 : 0x1B);
}

static inline uint8_t element_at(const uint8_t *vector, size_t index) {
    const unsigned byte = vector[index / ELEMENTS_PER_BYTE];
    return (uint8_t)(byte >> index % ELEMENTS_PER_BYTE * FIELD_BITS & (FIELD_SIZE - 1));
}

static inline void add_element(uint8_t *vector, size_t index, uint32_t element) {
    vector[index / ELEMENTS_PER_BYTE] ^=
        (uint8_t)(element << index % ELEMENTS_PER_BYTE * FIELD_BITS);
}

/* The last word of a vector may overlap the one before, so it is computed from the old values. */
static inline void add_vector(uint8_t *sum, const uint8_t *vector, size_t length) {
    const size_t last = length - sizeof(word);
    const word ending = load_word(sum + last) ^ load_word(vector + last);
    for (size_t at = 0; at < last; at += sizeof(word)) {
        store_word(sum + at, load_word(sum + at) ^ load_word(vector + at));
    }
    store_word(sum + last, ending);
}

/* Zero gives zero. */
uint8_t field_inverse(uint8_t element);

void unpack_elements(uint8_t *scalars, const uint8_t *vector, size_t count);

void add_multiple(uint8_t *sum, const uint8_t *vector, size_t length, uint8_t scalar);

/* Adds each of `count` vectors, which lie end to end, times its scalar. */
void add_combination(uint8_t *sum, const uint8_t *vectors, size_t length, const uint8_t *scalars,
                     size_t count);

#endif
