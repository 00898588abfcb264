#include "buckets.h"
#include "challenge.h"
#include "equation.h"
#include "fips202.h"
#include "key_stream.h"
#include "whipping.h"

static void add_row_times_input(uint8_t *sum, const uint8_t *entries, const uint8_t *s,
                                size_t count) {
    buckets b = {0};
    for (size_t i = 0; i < count; i++) {
        add_to_bucket(&b, s[i], entries + ENTRIES(i));
    }
    add_buckets(sum, &b);
}

void find_residual(uint8_t residual[ENTRY_BYTES], const uint8_t *signature, const uint8_t *message,
                   size_t length, const uint8_t *pk) {
    uint8_t digest[DIGEST_BYTES], s[MQ_K * MQ_N];
    challenge asked;
    key_stream stream;
    shake256(digest, sizeof digest, message, length);
    derive_challenge(&asked, digest, signature + INPUT_BYTES);
    unpack_elements(s, signature, sizeof s);
    start_key_stream(&stream, pk);

    /* Entry j of pairs[i] is s_i^T P s_j, summed over the rows of P. */
    uint8_t pairs[MQ_K][ENTRIES(MQ_K)] = {{0}};
    for (size_t row = 0; row < MQ_N; row++) {
        uint8_t expanded[ENTRIES(MQ_N)], products[ENTRIES(MQ_K)] = {0};
        const uint8_t *entries = expanded;
        if (row < MQ_VINEGAR) {
            expand_row(expanded, &stream, row);
        } else {
            entries = pk + PUBLIC_SEED_BYTES + TRIANGLE_ROW(MQ_OIL, row - MQ_VINEGAR);
        }
#if MAYO_HAS_LINEAR_TERM
        memcpy(products, asked.lambda + ENTRIES(row), ENTRY_BYTES);
#endif
        for (size_t j = 0; j < MQ_K; j++) {
            add_row_times_input(products + ENTRIES(j), entries, s + j * MQ_N + row, MQ_N - row);
        }
        for (size_t i = 0; i < MQ_K; i++) {
            add_multiple(pairs[i], products, sizeof products, s[i * MQ_N + row]);
        }
    }

    whipped_sum sum = {{0}};
    for (size_t i = 0; i < MQ_K; i++) {
        for (size_t j = 0; j < i; j++) {
            add_vector(pairs[i] + ENTRIES(j), pairs[j] + ENTRIES(i), ENTRY_BYTES);
        }
        for (size_t j = 0; j <= i; j++) {
            add_shifted(&sum, pairs[i] + ENTRIES(j), whipping_exponent(i, j));
        }
    }
    memcpy(residual, asked.target, ENTRY_BYTES);
    add_reduced(residual, &sum);
}
