#include "challenge.h"
#include "crypto_declassify.h"
#include "equation.h"
#include "randombytes.h"
#include "secret.h"
#include "shake_spans.h"
#include "solve.h"
#include "trapdoor.h"
#include "whipping.h"

#define VINEGAR_BYTES PACKED_BYTES(MQ_VINEGAR)

/* All that must be wiped. */
typedef struct {
    trapdoor key;
    attempt terms;
    linear_system system;
    uint8_t drawn[MQ_K * VINEGAR_BYTES + PACKED_BYTES(MQ_UNKNOWNS)];
    /* The system has many solutions. Solving for x - r makes x a random one. */
    uint8_t r[MQ_UNKNOWNS], x[MQ_UNKNOWNS];
} signer;

#if MAYO_HAS_LINEAR_TERM
/* Lambda(s_i) has the same weight as the pair (i, 0), in which x_i meets the terms of v_0. */
static void add_linear_term(attempt *terms, const trapdoor *key, const uint8_t *lambda) {
    add_vector(terms->linear[0], lambda + ENTRIES(MQ_VINEGAR), ENTRIES(MQ_OIL));
    for (size_t j = 0; j < MQ_OIL; j++) {
        add_combination(terms->linear[0] + ENTRIES(j), lambda, ENTRY_BYTES, key->oil[j],
                        MQ_VINEGAR);
    }
    for (size_t i = 0; i < MQ_K; i++) {
        add_combination(terms->constant[i][0], lambda, ENTRY_BYTES, terms->vinegar[i], MQ_VINEGAR);
    }
}
#endif

static void build_system(linear_system *system, const attempt *terms, const uint8_t *target) {
    whipped_sum sum = {{0}};
    memset(system->columns, 0, sizeof system->columns);
    for (size_t i = 0; i < MQ_K; i++) {
        for (size_t unknown = 0; unknown < MQ_OIL; unknown++) {
            for (size_t j = 0; j < MQ_K; j++) {
                const size_t exponent = j <= i ? whipping_exponent(i, j) : whipping_exponent(j, i);
                add_shifted(&sum, terms->linear[j] + ENTRIES(unknown), exponent);
            }
            add_reduced(system->columns + ENTRIES(i * MQ_OIL + unknown), &sum);
        }
    }
    for (size_t i = 0; i < MQ_K; i++) {
        for (size_t j = 0; j <= i; j++) {
            add_shifted(&sum, terms->constant[i][j], whipping_exponent(i, j));
        }
    }
    memcpy(system->right_side, target, ENTRY_BYTES);
    add_reduced(system->right_side, &sum);
}

static bool try_what_was_drawn(signer *s, const challenge *asked) {
    for (size_t i = 0; i < MQ_K; i++) {
        unpack_elements(s->terms.vinegar[i], s->drawn + i * VINEGAR_BYTES, MQ_VINEGAR);
    }
    unpack_elements(s->r, s->drawn + MQ_K * VINEGAR_BYTES, MQ_UNKNOWNS);
    linearise(&s->terms, &s->key);
#if MAYO_HAS_LINEAR_TERM
    add_linear_term(&s->terms, &s->key, asked->lambda);
#endif
    build_system(&s->system, &s->terms, asked->target);
    add_combination(s->system.right_side, s->system.columns, ENTRY_BYTES, s->r, MQ_UNKNOWNS);
    const bool is_solved = solve(s->x, &s->system);
    add_vector(s->x, s->r, MQ_UNKNOWNS);
    return is_solved;
}

int sign_with_residual(uint8_t *signature, const uint8_t residual[ENTRY_BYTES],
                       const uint8_t *message, size_t length, const uint8_t *sk) {
    uint8_t digest[DIGEST_BYTES], salt[SALT_BYTES];
    if (randombytes(salt, sizeof salt) != 0) {
        return -1;
    }
    shake256(digest, sizeof digest, message, length);
    shake256_spans(salt, sizeof salt,
                   SPANS({digest, sizeof digest}, {salt, sizeof salt}, {sk, SECRET_SEED_BYTES}));
    crypto_declassify(salt, sizeof salt);
    challenge asked;
    derive_challenge(&asked, digest, salt);
    add_vector(asked.target, residual, ENTRY_BYTES);

    signer s;
    expand_trapdoor(&s.key, sk);
    bool is_solved = false;
    for (unsigned counter = 0; counter < MQ_ATTEMPTS && !is_solved; counter++) {
        shake256_spans(s.drawn, sizeof s.drawn,
                       SPANS({digest, sizeof digest}, {salt, sizeof salt}, {sk, SECRET_SEED_BYTES},
                             ONE_BYTE((uint8_t)counter)));
        is_solved = try_what_was_drawn(&s, &asked);
    }
    if (is_solved) {
        encode_inputs(signature, &s.key, &s.terms, s.x);
        memcpy(signature + INPUT_BYTES, salt, sizeof salt);
    }
    wipe(&s, sizeof s);
    return is_solved ? 0 : -1;
}
