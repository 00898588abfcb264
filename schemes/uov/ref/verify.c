/* The image is the sum of s_i s_j P_ij. */
#include "buckets.h"
#include "equation.h"
#include "key_stream.h"
#include "shake_spans.h"

/* A row's s_i times each value of a low nibble, and of a high one. */
typedef struct {
    uint8_t low[16], high[16];
} multiples;

/* Returns the factor times x^4. */
static uint8_t tabulate(uint8_t products[16], uint8_t factor) {
    products[0] = 0;
    for (unsigned half = 0; half < 8; half++) {
        products[2 * half] = (uint8_t)times_x(products[half]);
        products[2 * half + 1] = products[2 * half] ^ factor;
    }
    return (uint8_t)times_x(products[8]);
}

static void sort_entries(buckets *b, const multiples *m, const uint8_t *entries, const uint8_t *s,
                         size_t count) {
    for (size_t j = 0; j < count; j++) {
        add_to_bucket(b, m->low[s[j] & 15] ^ m->high[s[j] >> 4], entries + ENTRIES(j));
    }
}

static void sort_row(buckets *b, const uint8_t *s, size_t row, const uint8_t *pk,
                     const key_stream *stream) {
    multiples m;
    tabulate(m.high, tabulate(m.low, s[row]));
    if (row >= MQ_VINEGAR) {
        sort_entries(b, &m, pk + PK_P3 + TRIANGLE_ROW(MQ_OIL, row - MQ_VINEGAR), s + row,
                     MQ_N - row);
    } else if (UOV_HAS_COMPACT_PK) {
        uint8_t entries[ENTRIES(MQ_N)];
        expand_row(entries, stream, row);
        sort_entries(b, &m, entries, s + row, MQ_N - row);
    } else {
        sort_entries(b, &m, pk + TRIANGLE_ROW(MQ_VINEGAR, row), s + row, MQ_VINEGAR - row);
        sort_entries(b, &m, pk + P1_BYTES + ENTRIES(row * MQ_OIL), s + MQ_VINEGAR, MQ_OIL);
    }
}

void find_residual(uint8_t residual[ENTRY_BYTES], const uint8_t *signature, const uint8_t *message,
                   size_t length, const uint8_t *pk) {
    uint8_t s[MQ_N];
    buckets b = {0};
    key_stream stream;
    if (UOV_HAS_COMPACT_PK) {
        start_key_stream(&stream, pk);
    }
    unpack_elements(s, signature, MQ_N);
    for (size_t row = 0; row < MQ_N; row++) {
        if (s[row] != 0) {
            sort_row(&b, s, row, pk, &stream);
        }
    }
    shake256_spans(residual, ENTRY_BYTES,
                   SPANS({message, length}, {signature + INPUT_BYTES, SALT_BYTES}));
    add_buckets(residual, &b);
}
