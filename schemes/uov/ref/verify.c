/* The image is the sum of s_i s_j P_ij. Entries with the same factor are added up first, each in
 * the bucket of that factor, so that hardly any are multiplied. */
#include "equation.h"
#include "key_stream.h"
#include "shake_spans.h"
#include "vectors.h"

typedef struct {
    uint8_t sums[FIELD_SIZE][ENTRY_BYTES];
    /* The row's s_i times each value of a low nibble, and of a high one. */
    uint8_t low[16], high[16];
} buckets;

/* Returns the factor times x^4. */
static uint8_t tabulate(uint8_t products[16], uint8_t factor) {
    products[0] = 0;
    for (unsigned half = 0; half < 8; half++) {
        products[2 * half] = (uint8_t)times_x(products[half]);
        products[2 * half + 1] = products[2 * half] ^ factor;
    }
    return (uint8_t)times_x(products[8]);
}

static void sort_entries(buckets *b, const uint8_t *entries, const uint8_t *s, size_t count) {
    for (size_t j = 0; j < count; j++) {
        const uint8_t factor = b->low[s[j] & 15] ^ b->high[s[j] >> 4];
        add_vector(b->sums[factor], entries + ENTRIES(j), ENTRY_BYTES);
    }
}

static void sort_row(buckets *b, const uint8_t *s, size_t row, const uint8_t *pk,
                     const key_stream *stream) {
    tabulate(b->high, tabulate(b->low, s[row]));
    if (row >= MQ_VINEGAR) {
        sort_entries(b, pk + PK_P3 + TRIANGLE_ROW(MQ_OIL, row - MQ_VINEGAR), s + row, MQ_N - row);
    } else if (UOV_HAS_COMPACT_PK) {
        uint8_t entries[ENTRIES(MQ_N)];
        expand_row(entries, stream, row);
        sort_entries(b, entries, s + row, MQ_N - row);
    } else {
        sort_entries(b, pk + TRIANGLE_ROW(MQ_VINEGAR, row), s + row, MQ_VINEGAR - row);
        sort_entries(b, pk + P1_BYTES + ENTRIES(row * MQ_OIL), s + MQ_VINEGAR, MQ_OIL);
    }
}

/* A factor is its highest bit plus the rest, so its bucket is emptied into the buckets of both. */
static void add_buckets(uint8_t *total, buckets *b) {
    for (unsigned bit = FIELD_SIZE / 2; bit > 0; bit /= 2) {
        for (unsigned rest = 1; rest < bit; rest++) {
            add_vector(b->sums[bit], b->sums[bit + rest], ENTRY_BYTES);
            add_vector(b->sums[rest], b->sums[bit + rest], ENTRY_BYTES);
        }
        add_multiple(total, b->sums[bit], ENTRY_BYTES, (uint8_t)bit);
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
