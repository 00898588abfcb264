#include "craft.h"

/* Only the oracle is built with this, so that it adds nothing to the size of the code. */
#ifdef PQFARM_CRAFTING

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "fips202.h"
#include "hash_to_point.h"
#include "randombytes.h"

#define ATTEMPTS 10000
#define PREFIX_BYTES (1 + FALCON_NONCE_BYTES)
#define PADDED_ROOM (FALCON_PADDED_BYTES - PREFIX_BYTES)
#define LAST (FALCON_N - 1)
/* What a decoder's integer may lose. The padded form has no room for 16 bits in unary. */
#define WRAP (PQFARM_FALCON_PADDED ? 2048 : 65536)

/* In the order of the manifest's `flaws`. */
enum {
    NONE = -1,
    NORM_ABOVE_BOUND,
    NORM_OVERFLOWS,
    MINUS_ZERO,
    UNUSED_BIT_SET,
    STRAY_BYTE,
    UNENDED,
    SMALL_IF_REDUCED,
    KEY_NOT_REDUCED,
    WRONG_HEADER,
    WRONG_KEY_HEADER,
};

struct draft {
    int flaw;
    unsigned position;
    uint8_t nonce[FALCON_NONCE_BYTES];
    int32_t s1[FALCON_N], s2[FALCON_N];
    uint8_t compressed[2 * FALCON_N];
    size_t length; /* of that */
};

struct writer {
    uint8_t *bytes; /* zero at first */
    size_t bits;
};

static void put(struct writer *writer, uint32_t value, unsigned bits) {
    for (; bits-- > 0; writer->bits++) {
        writer->bytes[writer->bits / 8] |= (uint8_t)((value >> bits & 1) << (7 - writer->bits % 8));
    }
}

/* The sum of twelve bytes is close to normal, with a deviation of 256. */
static int32_t gaussian(shake256incctx *sponge, int32_t sigma) {
    uint8_t bytes[12];
    shake256_inc_squeeze(bytes, sizeof bytes, sponge);
    int32_t sum = 0;
    for (size_t i = 0; i < sizeof bytes; i++) {
        sum += bytes[i];
    }
    const int32_t centred = sum - 6 * 255;
    return (centred * sigma + (centred < 0 ? -128 : 128)) / 256;
}

static int64_t norm(const struct draft *draft) {
    int64_t sum = 0;
    for (unsigned i = 0; i < FALCON_N; i++) {
        sum += (int64_t)draft->s1[i] * draft->s1[i] + (int64_t)draft->s2[i] * draft->s2[i];
    }
    return sum;
}

/* The last coefficients of s1 make up what is missing, the largest last. */
static bool set_norm(struct draft *draft, int64_t wanted, int32_t sign) {
    const unsigned first = FALCON_N - 128;
    memset(draft->s1 + first, 0, (FALCON_N - first) * sizeof draft->s1[0]);
    int64_t missing = wanted - norm(draft);
    int32_t size = FALCON_Q / 2;
    for (unsigned i = LAST; i >= first && missing > 0; i--) {
        while (size * size > missing) {
            size--;
        }
        draft->s1[i] = sign * size;
        missing -= size * size;
    }
    return missing == 0;
}

static bool draw(struct draft *draft, shake256incctx *sponge) {
    /* A narrower s2 leaves room for a long coefficient. */
    const bool is_narrow = draft->flaw == SMALL_IF_REDUCED;
    shake256_inc_squeeze(draft->nonce, sizeof draft->nonce, sponge);
    for (unsigned i = 0; i < FALCON_N; i++) {
        draft->s1[i] = gaussian(sponge, FALCON_SIGMA);
        draft->s2[i] = gaussian(sponge, is_narrow ? FALCON_SIGMA / 2 : FALCON_SIGMA);
    }
    switch (draft->flaw) {
    case NORM_ABOVE_BOUND:
        return set_norm(draft, FALCON_NORM_BOUND + 1, draft->position ? -1 : 1);
    case NORM_OVERFLOWS:
        return set_norm(draft, ((int64_t)1 << (31 + draft->position)) + FALCON_NORM_BOUND / 2, 1);
    case MINUS_ZERO:
        draft->s2[draft->position ? LAST : 0] = 0;
        break;
    default:
        break;
    }
    return norm(draft) <= FALCON_NORM_BOUND;
}

static void put_coefficient(struct writer *writer, const struct draft *draft, unsigned i) {
    uint32_t size = (uint32_t)abs(draft->s2[i]);
    bool is_negative = draft->s2[i] < 0;
    if (i == (draft->position % 2 ? LAST : 0)) {
        is_negative |= draft->flaw == MINUS_ZERO;
        if (draft->flaw == SMALL_IF_REDUCED) {
            size += draft->position < 2 ? FALCON_Q : WRAP;
        }
    }
    put(writer, is_negative, 1);
    put(writer, size, 7);
    writer->bits += size >> 7;
    put(writer, !(draft->flaw == UNENDED && i == LAST), 1);
}

static bool compress(struct draft *draft) {
    memset(draft->compressed, 0, sizeof draft->compressed);
    struct writer writer = {draft->compressed, 0};
    for (unsigned i = 0; i < FALCON_N; i++) {
        put_coefficient(&writer, draft, i);
    }
    draft->length = (writer.bits + 7) / 8;
    if (draft->flaw == UNUSED_BIT_SET) {
        if (writer.bits % 8 == 0) {
            return false;
        }
        writer.bits = draft->position ? 8 * draft->length - 1 : writer.bits;
        put(&writer, 1, 1);
    }
    if (draft->flaw == STRAY_BYTE) {
        draft->compressed[draft->length++] = PQFARM_FALCON_PADDED != draft->position;
        draft->compressed[PADDED_ROOM - 1] = PQFARM_FALCON_PADDED && draft->position;
    }
    /* Shorter than the padded form, which some verifiers of the other take too. */
    const bool may_be_longer = !PQFARM_FALCON_PADDED && draft->flaw == SMALL_IF_REDUCED;
    if (draft->length >= PADDED_ROOM && !may_be_longer) {
        return false;
    }
    draft->length = PQFARM_FALCON_PADDED ? PADDED_ROOM : draft->length;
    return true;
}

static uint16_t residue(int32_t value) {
    return (uint16_t)(value < 0 ? value + (int32_t)FALCON_Q : value);
}

static bool solve(falcon_poly *h, const struct draft *draft, const uint8_t *message,
                  size_t length) {
    falcon_poly s2;
    falcon_hash_to_point(h, draft->nonce, message, length);
    for (unsigned i = 0; i < FALCON_N; i++) {
        h->at[i] = falcon_subtract(h->at[i], residue(draft->s1[i]));
        s2.at[i] = residue(draft->s2[i]);
    }
    falcon_ntt(h);
    falcon_ntt(&s2);
    for (unsigned i = 0; i < FALCON_N; i++) {
        if (s2.at[i] == 0) {
            return false;
        }
        h->at[i] = falcon_multiply(h->at[i], falcon_power(s2.at[i], FALCON_Q - 2));
    }
    falcon_inverse_ntt(h);
    return true;
}

/* Adds q to the first coefficient, to the last, or to one that is zero. */
static bool leave_unreduced(falcon_poly *h, unsigned position) {
    unsigned i = position == 1 ? LAST : 0;
    while (position == 2 && i < FALCON_N && h->at[i] != 0) {
        i++;
    }
    if (i == FALCON_N || (h->at[i] + FALCON_Q) >> FALCON_KEY_BITS) {
        return false;
    }
    h->at[i] = (uint16_t)(h->at[i] + FALCON_Q);
    return true;
}

static uint8_t header(const struct draft *draft, int spoilt_by, unsigned usual) {
    return (uint8_t)(draft->flaw == spoilt_by ? usual ^ 1u << draft->position : usual);
}

static bool fit(struct draft *draft, uint8_t *pk, const uint8_t *message, size_t length) {
    uint8_t seed[32];
    randombytes(seed, sizeof seed);
    shake256incctx sponge;
    shake256_inc_init(&sponge);
    shake256_inc_absorb(&sponge, seed, sizeof seed);
    shake256_inc_finalize(&sponge);

    falcon_poly h;
    bool found = false;
    for (unsigned attempt = 0; attempt < ATTEMPTS && !found; attempt++) {
        found = draw(draft, &sponge) && compress(draft) && solve(&h, draft, message, length) &&
                (draft->flaw != KEY_NOT_REDUCED || leave_unreduced(&h, draft->position));
    }
    shake256_inc_ctx_release(&sponge);

    memset(pk, 0, FALCON_PK_BYTES);
    struct writer writer = {pk, 0};
    put(&writer, header(draft, WRONG_KEY_HEADER, FALCON_KEY_HEADER), 8);
    for (unsigned i = 0; found && i < FALCON_N; i++) {
        put(&writer, h.at[i], FALCON_KEY_BITS);
    }
    return found;
}

static uint8_t *append(uint8_t *end, const uint8_t *bytes, size_t length) {
    memcpy(end, bytes, length);
    return end + length;
}

static uint8_t *append_detached(uint8_t *end, const struct draft *draft) {
    *end++ = header(draft, WRONG_HEADER, FALCON_DETACHED_HEADER);
    end = append(end, draft->nonce, sizeof draft->nonce);
    return append(end, draft->compressed, draft->length);
}

int crypto_sign_fitted(uint8_t *pk, uint8_t *signed_message, size_t *signed_length,
                       const uint8_t *message, size_t length, int flaw, unsigned position) {
    struct draft draft = {.flaw = flaw, .position = position};
    if (!fit(&draft, pk, message, length)) {
        return -1;
    }
    uint8_t *end = signed_message;
    if (PQFARM_FALCON_PADDED) {
        end = append(append_detached(end, &draft), message, length);
    } else {
        *end++ = (uint8_t)((1 + draft.length) >> 8);
        *end++ = (uint8_t)(1 + draft.length);
        end = append(append(end, draft.nonce, sizeof draft.nonce), message, length);
        *end++ = header(&draft, WRONG_HEADER, FALCON_ATTACHED_HEADER);
        end = append(end, draft.compressed, draft.length);
    }
    *signed_length = (size_t)(end - signed_message);
    return 0;
}

int crypto_sign_signature_fitted(uint8_t *pk, uint8_t *signature, size_t *signature_length,
                                 const uint8_t *message, size_t length) {
    struct draft draft = {.flaw = NONE};
    if (!fit(&draft, pk, message, length)) {
        return -1;
    }
    *signature_length = (size_t)(append_detached(signature, &draft) - signature);
    return 0;
}

#endif
