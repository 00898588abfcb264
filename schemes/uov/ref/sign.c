#include "equation.h"
#include "fips202.h"
#include "randombytes.h"
#include "secret.h"
#include "solve.h"
#include "trapdoor.h"

/* All that must be wiped. */
typedef struct {
    trapdoor key;
    attempt terms;
    linear_system system;
    shake256incctx hash;
    uint8_t drawn[PACKED_BYTES(MQ_VINEGAR)], x[MQ_OIL];
} signer;

/* As linearise, but from the P1 and S of an expanded key. */
static void linearise_expanded(attempt *terms, const uint8_t *sk) {
    const uint8_t *v = terms->vinegar[0];
    uint8_t products[ENTRIES(MQ_VINEGAR)] = {0};
    memset(terms->linear, 0, sizeof terms->linear);
    memset(terms->constant, 0, sizeof terms->constant);
    add_combination(terms->linear[0], sk + SK_S, ENTRIES(MQ_OIL), v, MQ_VINEGAR);
    for (size_t row = 0; row < MQ_VINEGAR; row++) {
        add_multiple(products + ENTRIES(row), sk + SK_P1 + TRIANGLE_ROW(MQ_VINEGAR, row),
                     ENTRIES(MQ_VINEGAR - row), v[row]);
    }
    add_combination(terms->constant[0][0], products, ENTRY_BYTES, v, MQ_VINEGAR);
    wipe(products, sizeof products);
}

static void squeeze(uint8_t *output, size_t length, shake256incctx *hash) {
    shake256_inc_finalize(hash);
    shake256_inc_squeeze(output, length, hash);
}

/* `salted` has taken in the message and the salt. */
static bool try_counter(signer *s, uint8_t counter, const shake256incctx *salted,
                        const uint8_t *target, const uint8_t *sk) {
    shake256_inc_ctx_clone(&s->hash, salted);
    shake256_inc_absorb(&s->hash, sk, SECRET_SEED_BYTES);
    shake256_inc_absorb(&s->hash, &counter, 1);
    squeeze(s->drawn, sizeof s->drawn, &s->hash);
    unpack_elements(s->terms.vinegar[0], s->drawn, MQ_VINEGAR);
    if (UOV_HAS_COMPACT_SK) {
        linearise(&s->terms, &s->key);
    } else {
        linearise_expanded(&s->terms, sk);
    }
    memcpy(s->system.columns, s->terms.linear[0], sizeof s->system.columns);
    memcpy(s->system.right_side, target, ENTRY_BYTES);
    add_vector(s->system.right_side, s->terms.constant[0][0], ENTRY_BYTES);
    return solve(s->x, &s->system);
}

int sign_with_residual(uint8_t *signature, const uint8_t residual[ENTRY_BYTES],
                       const uint8_t *message, size_t length, const uint8_t *sk) {
    uint8_t salt[SALT_BYTES], target[ENTRY_BYTES];
    if (randombytes(salt, sizeof salt) != 0) {
        return -1;
    }
    signer s;
    shake256incctx salted;
    shake256_inc_init(&salted);
    shake256_inc_absorb(&salted, message, length);
    shake256_inc_absorb(&salted, salt, sizeof salt);
    shake256_inc_ctx_clone(&s.hash, &salted);
    squeeze(target, sizeof target, &s.hash);
    add_vector(target, residual, ENTRY_BYTES);

    if (UOV_HAS_COMPACT_SK) {
        expand_trapdoor(&s.key, sk);
    } else {
        unpack_elements((uint8_t *)s.key.oil, sk + SK_O, sizeof s.key.oil);
    }
    bool is_solved = false;
    for (unsigned counter = 0; counter < MQ_ATTEMPTS && !is_solved; counter++) {
        is_solved = try_counter(&s, (uint8_t)counter, &salted, target, sk);
    }
    if (is_solved) {
        encode_inputs(signature, &s.key, &s.terms, s.x);
        memcpy(signature + INPUT_BYTES, salt, sizeof salt);
    }
    wipe(&s, sizeof s);
    return is_solved ? 0 : -1;
}
