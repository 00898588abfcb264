#include "api.h"
#include "key_stream.h"
#include "randombytes.h"
#include "secret.h"
#include "trapdoor.h"

/* Adds a row of P1^T O. It needs only the rows of P1 down to this one. */
static void add_transposed(uint8_t *sums, const uint8_t *p1, const trapdoor *key, size_t row) {
    uint8_t column[ENTRIES(MQ_VINEGAR)];
    for (size_t i = 0; i <= row; i++) {
        memcpy(column + ENTRIES(i), p1 + TRIANGLE_ROW(MQ_VINEGAR, i) + ENTRIES(row - i),
               ENTRY_BYTES);
    }
    for (size_t j = 0; j < MQ_OIL; j++) {
        add_combination(sums + ENTRIES(j), column, ENTRY_BYTES, key->oil[j], row + 1);
    }
}

static void store_o(uint8_t *packed, const trapdoor *key) {
    memset(packed, 0, SK_P1 - SK_O);
    for (size_t column = 0; column < MQ_OIL; column++) {
        for (size_t row = 0; row < MQ_VINEGAR; row++) {
            add_element(packed, O_INDEX(row, column), key->oil[column][row]);
        }
    }
}

/* From the seed with which the secret key begins. */
static void expand_keys(uint8_t *pk, uint8_t *sk) {
    trapdoor key;
    key_stream stream;
    uint8_t entries[ENTRIES(MQ_N)];
    expand_trapdoor(&key, sk);
    start_key_stream(&stream, key.public_seed);
    store_o(sk + SK_O, &key);
    memset(pk + PK_P3, 0, P3_BYTES);
    for (size_t row = 0; row < MQ_VINEGAR; row++) {
        const size_t in_p1 = ENTRIES(MQ_VINEGAR - row), in_p2 = ENTRIES(MQ_OIL);
        expand_row(entries, &stream, row);
        memcpy(sk + SK_P1 + TRIANGLE_ROW(MQ_VINEGAR, row), entries, in_p1);
        if (!UOV_HAS_COMPACT_PK) {
            memcpy(pk + P1_BYTES + row * in_p2, entries + in_p1, in_p2);
        }
        add_row_to_p3(pk + PK_P3, entries, &key, row);
        add_transposed(entries + in_p1, sk + SK_P1, &key, row);
        memcpy(sk + SK_S + row * in_p2, entries + in_p1, in_p2);
    }
    if (UOV_HAS_COMPACT_PK) {
        memcpy(pk, key.public_seed, PUBLIC_SEED_BYTES);
    } else {
        memcpy(pk, sk + SK_P1, P1_BYTES);
    }
    wipe(&key, sizeof key);
    wipe(entries, sizeof entries);
}

int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    if (randombytes(sk, SECRET_SEED_BYTES) != 0) {
        return -1;
    }
    if (UOV_HAS_COMPACT_SK) {
        make_compact_public_key(pk, sk);
    } else {
        expand_keys(pk, sk);
    }
    return 0;
}
