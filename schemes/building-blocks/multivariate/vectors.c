#include "vectors.h"

#include "secret.h"

/* One bit of each element, moved to its lowest place. An integer product of this and a scalar puts
 * the scalar wherever the bit was set, and nothing carries. */
static inline word bit_plane(word elements, unsigned bit) {
    return elements >> bit & SIZE_MAX / (FIELD_SIZE - 1);
}

/* The scalar times 1, x, x^2 and so on. */
static inline void find_multiples(word multiples[FIELD_BITS], uint8_t scalar) {
    multiples[0] = value_barrier(scalar);
    for (unsigned bit = 1; bit < FIELD_BITS; bit++) {
        multiples[bit] = times_x(multiples[bit - 1]);
    }
}

static inline word scaled(word elements, const word multiples[FIELD_BITS]) {
    word product = 0;
    for (unsigned bit = 0; bit < FIELD_BITS; bit++) {
        product ^= bit_plane(elements, bit) * multiples[bit];
    }
    return product;
}

static uint8_t field_product(uint8_t a, uint8_t b) {
    word multiples[FIELD_BITS];
    find_multiples(multiples, a);
    return (uint8_t)scaled(value_barrier(b), multiples);
}

/* The power q - 2, which is 2 + 4 + ... + q / 2. */
uint8_t field_inverse(uint8_t element) {
    uint8_t inverse = 1;
    for (unsigned bit = 1; bit < FIELD_BITS; bit++) {
        element = field_product(element, element);
        inverse = field_product(inverse, element);
    }
    return inverse;
}

void unpack_elements(uint8_t *scalars, const uint8_t *vector, size_t count) {
    for (size_t i = 0; i < count; i++) {
        scalars[i] = element_at(vector, i);
    }
}

void add_multiple(uint8_t *sum, const uint8_t *vector, size_t length, uint8_t scalar) {
    word multiples[FIELD_BITS];
    find_multiples(multiples, scalar);
    const size_t last = length - sizeof(word);
    const word ending = load_word(sum + last) ^ scaled(load_word(vector + last), multiples);
    for (size_t at = 0; at < last; at += sizeof(word)) {
        store_word(sum + at, load_word(sum + at) ^ scaled(load_word(vector + at), multiples));
    }
    store_word(sum + last, ending);
}

/* One word of a combination. Each bit plane has its own sum, so that only the total is reduced. */
static word combined(const uint8_t *vectors, size_t length, const uint8_t *scalars, size_t count) {
    word planes[FIELD_BITS] = {0}, total = 0;
    for (size_t i = 0; i < count; i++) {
        const word elements = load_word(vectors + i * length);
        for (unsigned bit = 0; bit < FIELD_BITS; bit++) {
            planes[bit] ^= bit_plane(elements, bit) * scalars[i];
        }
    }
    for (unsigned bit = FIELD_BITS; bit-- > 0;) {
        total = times_x(total) ^ planes[bit];
    }
    return total;
}

void add_combination(uint8_t *sum, const uint8_t *vectors, size_t length, const uint8_t *scalars,
                     size_t count) {
    const size_t last = length - sizeof(word);
    const word ending = load_word(sum + last) ^ combined(vectors + last, length, scalars, count);
    for (size_t at = 0; at < last; at += sizeof(word)) {
        store_word(sum + at, load_word(sum + at) ^ combined(vectors + at, length, scalars, count));
    }
    store_word(sum + last, ending);
}
