/* MAYO and UOV: messages whose linear systems are awkward to solve, and signatures of extreme
 * elements. Expanded keys are too large to store, so a case that signs begins with keypair. */
#include <string.h>

#include "api.h"
#include "cases.h"
#include "equation.h"
#include "key_stream.h"
#include "little_endian.h"
#include "solve.h"
#include "trapdoor.h"

#if MQ_K > 1
#include "whipping.h"
#endif

#define FEWEST_MESSAGES 256
/* An attempt fails about once in q^(1 + spare unknowns). */
#define CAN_FIND_A_RETRY (MQ_UNKNOWNS - MQ_M <= 2)

enum { RETRIES, LEADING_ZEROS, COLUMNS_AFTER_FREE, PIVOTS_DELAYED, CORNERS };

static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES], signature[CRYPTO_BYTES];
static unsigned scores[CORNERS];
static bool is_searching;
static uint8_t l_matrix[MQ_VINEGAR][ENTRIES(MQ_OIL)];

bool __real_solve(uint8_t *x, linear_system *system);
void __real_linearise(attempt *terms, const trapdoor *key);

/* Only the matrix matters to the search, and L gives it far sooner. */
void __wrap_linearise(attempt *terms, const trapdoor *key) {
    if (!is_searching) {
        __real_linearise(terms, key);
        return;
    }
    memset(terms->linear, 0, sizeof terms->linear);
    memset(terms->constant, 0, sizeof terms->constant);
    for (size_t i = 0; i < MQ_K; i++) {
        add_combination(terms->linear[i], (uint8_t *)l_matrix, ENTRIES(MQ_OIL), terms->vinegar[i],
                        MQ_VINEGAR);
    }
}

static void compute_l_matrix(void) {
    trapdoor key;
    key_stream stream;
    uint8_t entries[ENTRIES(MQ_N)];
    expand_trapdoor(&key, sk);
    start_key_stream(&stream, key.public_seed);
    for (size_t row = 0; row < MQ_VINEGAR; row++) {
        expand_row(entries, &stream, row);
        add_vector(l_matrix[row], entries + ENTRIES(MQ_VINEGAR - row), ENTRIES(MQ_OIL));
        for (size_t column = row + 1; column < MQ_VINEGAR; column++) {
            const uint8_t *entry = entries + ENTRIES(column - row);
            for (size_t j = 0; j < MQ_OIL; j++) {
                add_multiple(l_matrix[row] + ENTRIES(j), entry, ENTRY_BYTES, key.oil[j][column]);
                add_multiple(l_matrix[column] + ENTRIES(j), entry, ENTRY_BYTES, key.oil[j][row]);
            }
        }
    }
}

bool __wrap_solve(uint8_t *x, linear_system *system) {
    static const uint8_t zeros[ENTRY_BYTES];
    unsigned leading = 0;
    while (leading < MQ_M && element_at(system->columns, leading) == 0) {
        leading++;
    }
    if (!__real_solve(x, system)) {
        scores[RETRIES]++;
        return false;
    }
    scores[LEADING_ZEROS] = leading;
    for (unsigned column = 0, pivots = 0; pivots < MQ_M; column++) {
        if (memcmp(system->columns + ENTRIES(column), zeros, ENTRY_BYTES) != 0) {
            pivots++;
        } else if (scores[PIVOTS_DELAYED]++ == 0) {
            scores[COLUMNS_AFTER_FREE] = MQ_M - column;
        }
    }
    return true;
}

static void sign_number(uint8_t message[4], uint32_t number) {
    size_t length;
    pqfarm_put32(message, number);
    memset(scores, 0, sizeof scores);
    use_seed(0);
    require(crypto_sign_signature(signature, &length, message, 4, sk) == 0, "a signature");
}

static void print_system(unsigned corner, unsigned score) {
    const char *all = "keypair sign verify";
    if (corner == RETRIES) {
        print_case(all, false, "a message that takes %u attempts to sign", score + 1);
    } else if (corner == LEADING_ZEROS) {
        print_case(all, false, "a message whose linear system has its first pivot in row %u",
                   score);
    } else if (corner == COLUMNS_AFTER_FREE) {
        print_case(all, false, "a message whose linear system has no pivot in column %u",
                   MQ_M - score);
    } else {
        print_case(all, false, "a message whose linear system has its last pivot in column %u",
                   MQ_M - 1 + score);
    }
}

static void craft_systems(void) {
    unsigned best[CORNERS] = {0};
    uint32_t numbers[CORNERS] = {0};
    uint8_t message[4];
    use_seed(0);
    crypto_sign_keypair(pk, sk);
    if (sizeof sk == SECRET_SEED_BYTES) {
        compute_l_matrix();
    }
    is_searching = true;
    for (uint32_t number = 0;
         number < FEWEST_MESSAGES || !best[LEADING_ZEROS] || (CAN_FIND_A_RETRY && !best[RETRIES]);
         number++) {
        sign_number(message, number);
        for (unsigned corner = 0; corner < CORNERS; corner++) {
            if (scores[corner] > best[corner]) {
                best[corner] = scores[corner];
                numbers[corner] = number;
            }
        }
    }
    is_searching = false;
    for (unsigned corner = 0; corner < CORNERS; corner++) {
        if (best[corner] > 0) {
            sign_number(message, numbers[corner]);
            require(scores[corner] == best[corner], "a system that the real signer meets");
            print_field("msg", message, sizeof message);
            print_system(corner, best[corner]);
        }
    }
}

/* What element j + 1 of the key's last entry adds to the image, from what element j adds. */
static void shift_column(uint8_t *next, const uint8_t *column) {
#if MQ_K > 1
    whipped_sum sum = {{0}};
    add_shifted(&sum, column, 1);
    add_reduced(next, &sum);
#else
    for (size_t i = 1; i < MQ_M; i++) {
        add_element(next, i, element_at(column, i - 1));
    }
#endif
}

/* The image is linear in the key's last entry, so that entry can make `signature` valid. The
 * message is empty. */
static void print_fitted(uint8_t filling, const char *words) {
    uint8_t *last = pk + sizeof pk - ENTRY_BYTES, x[MQ_UNKNOWNS];
    linear_system system = {0};
    memset(pk, filling, sizeof pk - ENTRY_BYTES);
    memset(last, 0, ENTRY_BYTES);
    find_residual(system.right_side, signature, signature, 0, pk);
    last[0] = 1;
    find_residual(system.columns, signature, signature, 0, pk);
    add_vector(system.columns, system.right_side, ENTRY_BYTES);
    for (size_t j = 1; j < MQ_M; j++) {
        shift_column(system.columns + ENTRIES(j), system.columns + ENTRIES(j - 1));
    }
    require(__real_solve(x, &system), words);
    last[0] = 0;
    for (size_t j = 0; j < MQ_M; j++) {
        add_element(last, j, x[j]);
    }
    require(crypto_sign_verify(signature, sizeof signature, signature, 0, pk) == 0, words);
    print_field("pk", pk, sizeof pk);
    print_field("sm", signature, sizeof signature);
    print_case("verify", false, "a valid signature %s", words);
}

static void craft_signatures(void) {
    memset(signature, 0xFF, sizeof signature);
    print_fitted(0xFF, "with every bit set, under a key with nearly every bit set");
    memset(signature, 0, sizeof signature);
    add_element(signature, MQ_K * MQ_N - 1, 1);
    print_fitted(0xFF, "that is zero but for its last element");
    for (size_t i = 0; i < MQ_K * MQ_N - 1; i++) {
        add_element(signature, i, i % MQ_N < MQ_VINEGAR ? 0 : (uint32_t)(i % FIELD_SIZE));
    }
    print_fitted(0xA5, "whose vinegar variables are all zero");
    memset(signature, 0, sizeof signature);
    for (size_t i = 0; i < MQ_K * MQ_N; i++) {
        add_element(signature, i, (uint32_t)((MQ_K * MQ_N - i) % FIELD_SIZE));
    }
    print_fitted(0, "whose elements count down to 1, under a key that is nearly all zeros");
}

void craft_cases(void) {
    craft_systems();
    craft_signatures();
}
