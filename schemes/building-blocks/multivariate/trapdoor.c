#include "trapdoor.h"

#include "crypto_declassify.h"
#include "fips202.h"
#include "key_stream.h"
#include "secret.h"

void expand_trapdoor(trapdoor *key, const uint8_t seed[SECRET_SEED_BYTES]) {
    uint8_t expanded[PUBLIC_SEED_BYTES + PACKED_BYTES(MQ_OIL * MQ_VINEGAR)];
    shake256(expanded, sizeof expanded, seed, SECRET_SEED_BYTES);
    memcpy(key->public_seed, expanded, PUBLIC_SEED_BYTES);
    crypto_declassify(key->public_seed, PUBLIC_SEED_BYTES);
    for (size_t column = 0; column < MQ_OIL; column++) {
        for (size_t row = 0; row < MQ_VINEGAR; row++) {
            key->oil[column][row] = element_at(expanded + PUBLIC_SEED_BYTES, O_INDEX(row, column));
        }
    }
    wipe(expanded, sizeof expanded);
}

void add_row_to_p3(uint8_t p3[P3_BYTES], uint8_t *entries, const trapdoor *key, size_t row) {
    uint8_t *product = entries + ENTRIES(MQ_VINEGAR - row);
    for (size_t i = 0; i < MQ_OIL; i++) {
        add_combination(product + ENTRIES(i), entries, ENTRY_BYTES, key->oil[i] + row,
                        MQ_VINEGAR - row);
    }
    for (size_t i = 0; i < MQ_OIL; i++) {
        uint8_t *upper = p3 + TRIANGLE_ROW(MQ_OIL, i);
        add_multiple(upper, product + ENTRIES(i), ENTRIES(MQ_OIL - i), key->oil[i][row]);
        for (size_t j = i + 1; j < MQ_OIL; j++) {
            add_multiple(upper + ENTRIES(j - i), product + ENTRIES(i), ENTRY_BYTES,
                         key->oil[j][row]);
        }
    }
}

void make_compact_public_key(uint8_t *pk, const uint8_t seed[SECRET_SEED_BYTES]) {
    trapdoor key;
    key_stream stream;
    uint8_t entries[ENTRIES(MQ_N)], *p3 = pk + PUBLIC_SEED_BYTES;
    expand_trapdoor(&key, seed);
    start_key_stream(&stream, key.public_seed);
    memcpy(pk, key.public_seed, PUBLIC_SEED_BYTES);
    memset(p3, 0, P3_BYTES);
    for (size_t row = 0; row < MQ_VINEGAR; row++) {
        expand_row(entries, &stream, row);
        add_row_to_p3(p3, entries, &key, row);
    }
    wipe(&key, sizeof key);
    wipe(entries, sizeof entries);
}

/* L is never formed: it is cheaper to multiply by the vinegar first, and by O last. */
void linearise(attempt *terms, const trapdoor *key) {
    /* For each i, v_i^T [P1 + P1^T, P2]. */
    uint8_t polar[MQ_K][ENTRIES(MQ_N)] = {{0}};
    uint8_t entries[ENTRIES(MQ_N)], product[ENTRY_BYTES];
    key_stream stream;
    start_key_stream(&stream, key->public_seed);
    memset(terms->constant, 0, sizeof terms->constant);
    for (size_t row = 0; row < MQ_VINEGAR; row++) {
        expand_row(entries, &stream, row);
        for (size_t i = 0; i < MQ_K; i++) {
            const uint8_t *v = terms->vinegar[i] + row;
            memset(product, 0, sizeof product);
            add_combination(product, entries, ENTRY_BYTES, v, MQ_VINEGAR - row);
            add_multiple(terms->constant[i][i], product, ENTRY_BYTES, *v);
            add_multiple(polar[i] + ENTRIES(row), entries, ENTRIES(MQ_N - row), *v);
            add_vector(polar[i] + ENTRIES(row), product, ENTRY_BYTES);
        }
    }
    for (size_t i = 0; i < MQ_K; i++) {
        memcpy(terms->linear[i], polar[i] + ENTRIES(MQ_VINEGAR), ENTRIES(MQ_OIL));
        for (size_t j = 0; j < MQ_OIL; j++) {
            add_combination(terms->linear[i] + ENTRIES(j), polar[i], ENTRY_BYTES, key->oil[j],
                            MQ_VINEGAR);
        }
        for (size_t j = 0; j < i; j++) {
            add_combination(terms->constant[i][j], polar[i], ENTRY_BYTES, terms->vinegar[j],
                            MQ_VINEGAR);
        }
    }
    wipe(polar, sizeof polar);
    wipe(product, sizeof product);
}

void encode_inputs(uint8_t inputs[INPUT_BYTES], const trapdoor *key, const attempt *terms,
                   const uint8_t x[MQ_UNKNOWNS]) {
    memset(inputs, 0, INPUT_BYTES);
    for (size_t i = 0; i < MQ_K; i++) {
        uint8_t s[MQ_N];
        memcpy(s, terms->vinegar[i], MQ_VINEGAR);
        memcpy(s + MQ_VINEGAR, x + i * MQ_OIL, MQ_OIL);
        /* Scalars of GF(16) are a packed vector too, whose odd elements are zero. */
        add_combination(s, (const uint8_t *)key->oil, MQ_VINEGAR, x + i * MQ_OIL, MQ_OIL);
        for (size_t j = 0; j < MQ_N; j++) {
            add_element(inputs, i * MQ_N + j, s[j]);
        }
    }
}
