#include "decode.h"

/* The specification sets no limit but the norm's. Its authors' code sets this one. */
#define LARGEST_COEFFICIENT 2047

/* The most significant bit of each byte comes first. */
struct reader {
    const uint8_t *next, *end;
    uint32_t held;
    unsigned held_bits;
};

static bool take(struct reader *reader, unsigned bits, uint32_t *value) {
    for (; reader->held_bits < bits; reader->held_bits += 8) {
        if (reader->next == reader->end) {
            return false;
        }
        reader->held = reader->held << 8 | *reader->next++;
    }
    reader->held_bits -= bits;
    *value = reader->held >> reader->held_bits;
    reader->held ^= *value << reader->held_bits;
    return true;
}

bool falcon_decode_key(falcon_poly *h, const uint8_t pk[FALCON_PK_BYTES]) {
    struct reader reader = {pk + 1, pk + FALCON_PK_BYTES, 0, 0};
    for (unsigned i = 0; i < FALCON_N; i++) {
        uint32_t value;
        if (!take(&reader, FALCON_KEY_BITS, &value) || value >= FALCON_Q) {
            return false;
        }
        h->at[i] = (uint16_t)value;
    }
    return pk[0] == FALCON_KEY_HEADER;
}

/* A sign, the low seven bits, and then the rest in unary: a 0 for each 128, and a 1. */
static bool take_coefficient(struct reader *reader, uint16_t *coefficient) {
    uint32_t head, ended;
    if (!take(reader, 8, &head)) {
        return false;
    }
    for (uint32_t size = head & 127; size <= LARGEST_COEFFICIENT; size += 128) {
        if (!take(reader, 1, &ended)) {
            return false;
        }
        if (ended) {
            const bool is_negative = head >> 7;
            *coefficient = is_negative ? falcon_subtract(0, size) : (uint16_t)size;
            return !(is_negative && size == 0);
        }
    }
    return false;
}

static bool is_padding(const uint8_t *next, const uint8_t *end) {
    while (PQFARM_FALCON_PADDED && next != end && *next == 0) {
        next++;
    }
    return next == end;
}

bool falcon_decompress(falcon_poly *s2, const uint8_t *bytes, size_t length) {
    struct reader reader = {bytes, bytes + length, 0, 0};
    for (unsigned i = 0; i < FALCON_N; i++) {
        if (!take_coefficient(&reader, &s2->at[i])) {
            return false;
        }
    }
    return reader.held == 0 && is_padding(reader.next, reader.end);
}
