#include "craft.h"

/* Only the oracle is built with this, so that it adds nothing to the size of the code. */
#ifdef PQFARM_CRAFTING

#include <string.h>

#include "encode.h"
#include "shake_spans.h"
#include "signer.h"

/* In the order of the manifest's `flaws`. */
enum {
    WRONG_CHALLENGE_BYTE,
    Z_AT_BOUND,
    HINTS_OUT_OF_ORDER,
    HINT_REPEATED,
    PADDING_NOT_ZERO,
    COUNT_DECREASES,
    FLAWS,
};

static const unsigned positions[FLAWS] = {
    [WRONG_CHALLENGE_BYTE] = MLDSA_CHALLENGE_BYTES,
    [Z_AT_BOUND] = 2 * MLDSA_L,
    [HINTS_OUT_OF_ORDER] = MLDSA_K,
    [HINT_REPEATED] = MLDSA_K,
    [PADDING_NOT_ZERO] = 2,
    [COUNT_DECREASES] = MLDSA_K - 1,
};

static unsigned count_z_at_bound(const signer *s) {
    unsigned count = 0;
    for (unsigned j = 0; j < MLDSA_L; j++) {
        for (unsigned i = 0; i < MLDSA_N; i++) {
            int32_t z = s->secret.z[j].coefficients[i];
            count += z == MLDSA_Z_BOUND || z == -MLDSA_Z_BOUND;
        }
    }
    return count;
}

/* Puts the bound in the mask, and hopes that c s1 is zero there. The positions take each
 * polynomial with each sign, and spread from the first coefficient to the last. */
static bool respond_with_z_at_bound(signer *s, const uint8_t *sk, const uint8_t *mu,
                                    unsigned position) {
    const unsigned last = 2 * MLDSA_L - 1;
    unsigned index = position == last ? MLDSA_N - 1 : position * (MLDSA_N / last);
    int32_t *z = &s->secret.z[position >> 1].coefficients[index];
    int32_t wanted = position & 1 ? -MLDSA_Z_BOUND : MLDSA_Z_BOUND;
    *z = wanted;
    mldsa_signer_commit(s, mu);
    return mldsa_signer_respond(s, sk, MLDSA_Z_BOUND + 1) && *z == wanted &&
           count_z_at_bound(s) == 1;
}

static bool respond(signer *s, const uint8_t *sk, const uint8_t *mu, unsigned flaw,
                    unsigned position) {
    if (flaw == Z_AT_BOUND) {
        return respond_with_z_at_bound(s, sk, mu, position);
    }
    mldsa_signer_commit(s, mu);
    if (flaw == WRONG_CHALLENGE_BYTE) {
        s->challenge[position] ^= (uint8_t)(1 << (position & 7));
    }
    return mldsa_signer_respond(s, sk, MLDSA_Z_BOUND);
}

static bool swap_two_hints(uint8_t *hints, unsigned row) {
    const uint8_t *ends = hints + MLDSA_OMEGA;
    unsigned first = row ? ends[row - 1] : 0;
    if (ends[row] < first + 2) {
        return false;
    }
    /* Even rows have their first pair swapped, and odd rows their last. */
    uint8_t *pair = hints + (row & 1 ? ends[row] - 2u : first), earlier = pair[0];
    pair[0] = pair[1];
    pair[1] = earlier;
    return true;
}

static bool repeat_a_hint(uint8_t *hints, unsigned row) {
    uint8_t *ends = hints + MLDSA_OMEGA;
    unsigned first = row ? ends[row - 1] : 0, total = ends[MLDSA_K - 1];
    if (ends[row] == first || total == MLDSA_OMEGA) {
        return false;
    }
    memmove(hints + first + 1, hints + first, total - first);
    for (; row < MLDSA_K; row++) {
        ends[row]++;
    }
    return true;
}

static bool mark_the_padding(uint8_t *hints, bool at_its_end) {
    unsigned total = hints[MLDSA_OMEGA + MLDSA_K - 1];
    if (total + 2 > MLDSA_OMEGA) {
        return false;
    }
    hints[at_its_end ? MLDSA_OMEGA - 1 : total] = 1;
    return true;
}

/* Each keeps the hints that are meant, and spoils their encoding. False if they have no room. */
static bool spoil_hints(uint8_t *hints, unsigned flaw, unsigned position) {
    switch (flaw) {
    case HINTS_OUT_OF_ORDER:
        return swap_two_hints(hints, position);
    case HINT_REPEATED:
        return repeat_a_hint(hints, position);
    case PADDING_NOT_ZERO:
        return mark_the_padding(hints, position == 1);
    default:
        return true;
    }
}

/* Decoders read a count that decreases in different ways. They agree if there is one hint in all,
 * on a first coefficient, which no honest key gives. But under the key whose t1 is zero, z = 0
 * makes w zero, and then any hints will do. */
static void decrease_a_count(uint8_t *signature, const uint8_t *sk, const uint8_t *message,
                             size_t length, unsigned row) {
    const uint8_t prefix[2] = {0, 0};
    uint8_t pk[MLDSA_PK_BYTES] = {0}, tr[MLDSA_TR_BYTES], mu[MLDSA_MU_BYTES];
    memcpy(pk, sk, MLDSA_SEED_BYTES);
    shake256_spans(tr, sizeof tr, SPANS({pk, sizeof pk}));
    shake256_spans(mu, sizeof mu,
                   SPANS({tr, sizeof tr}, {prefix, MLDSA_PLAIN_PREFIX_BYTES}, {message, length}));

    uint8_t w1[MLDSA_K][MLDSA_PACKED_BYTES(MLDSA_W1_BITS)] = {0};
    w1[row][0] = MLDSA_W1_VALUES - 1;
    shake256_spans(signature, MLDSA_CHALLENGE_BYTES,
                   SPANS({mu, sizeof mu}, {(const uint8_t *)w1, sizeof w1}));
    const poly zero = {0};
    for (unsigned j = 0; j < MLDSA_L; j++) {
        mldsa_encode_z(signature + MLDSA_SIGNATURE_Z(j), &zero);
    }
    memset(signature + MLDSA_SIGNATURE_HINTS, 0, MLDSA_HINT_BYTES);
    signature[MLDSA_SIGNATURE_HINTS + MLDSA_OMEGA + row] = 1;
}

int crypto_sign_crafted(uint8_t *signed_message, size_t *signed_length, const uint8_t *message,
                        size_t length, const uint8_t *sk, unsigned flaw, unsigned position) {
    *signed_length = 0;
    if (flaw >= FLAWS || position >= positions[flaw]) {
        return -1;
    }
    const uint8_t prefix[2] = {0, 0}, which[] = {(uint8_t)flaw, (uint8_t)position};
    uint8_t mu[MLDSA_MU_BYTES], mask_seed[MLDSA_LONG_SEED_BYTES];
    shake256_spans(mu, sizeof mu,
                   SPANS({sk + MLDSA_SK_TR, MLDSA_TR_BYTES}, {prefix, MLDSA_PLAIN_PREFIX_BYTES},
                         {message, length}));
    shake256_spans(
        mask_seed, sizeof mask_seed,
        SPANS({sk + MLDSA_SK_KEY, MLDSA_SEED_BYTES}, {mu, sizeof mu}, {which, sizeof which}));
    memmove(signed_message + MLDSA_SIGNATURE_BYTES, message, length);
    if (flaw == COUNT_DECREASES) {
        decrease_a_count(signed_message, sk, signed_message + MLDSA_SIGNATURE_BYTES, length,
                         position);
        *signed_length = MLDSA_SIGNATURE_BYTES + length;
        return 0;
    }

    signer s;
    mldsa_signer_start(&s, sk);
    for (unsigned attempt = 0; attempt < MLDSA_MAX_ATTEMPTS; attempt++) {
        mldsa_signer_mask(&s, mask_seed, attempt);
        if (!respond(&s, sk, mu, flaw, position)) {
            continue;
        }
        mldsa_signer_encode(signed_message, &s);
        if (spoil_hints(signed_message + MLDSA_SIGNATURE_HINTS, flaw, position)) {
            *signed_length = MLDSA_SIGNATURE_BYTES + length;
            return 0;
        }
    }
    return -1;
}

#endif
