/* Watches key generation and signing for the edges of FIPS 204. Verification's are crafted. */
#include <string.h>

#include "api.h"
#include "field.h"
#include "fips202.h"
#include "internal.h"
#include "rounding.h"
#include "search.h"
#include "signer.h"

__typeof__(mldsa_keygen) __real_mldsa_keygen;
__typeof__(mldsa_power2round) __real_mldsa_power2round;
__typeof__(mldsa_make_hints) __real_mldsa_make_hints;

enum { R0, Z, CT0, NORMS, LAST_HIGH = MLDSA_W1_VALUES - 1 };

static const char *const names[NORMS] = {"r0", "z", "c t0"};
static const char *const bound_names[NORMS] = {"gamma2 - beta", "gamma1 - beta", "gamma2"};
static const int32_t bounds[NORMS] = {MLDSA_GAMMA2 - MLDSA_BETA, MLDSA_Z_BOUND, MLDSA_GAMMA2};

static unsigned attempts;
static struct {
    int32_t largest[NORMS][2]; /* Of the positive coefficients, and of the negative. */
    poly w[MLDSA_K], r[MLDSA_K], ct0[MLDSA_K];
    unsigned rows, hints[MLDSA_K];
} attempt;

static unsigned larger(unsigned a, unsigned b) {
    return a > b ? a : b;
}

/* Algorithms 30 and 14. Returns how many draws were rejected. */
static unsigned watch_matrix_entry(const uint8_t *rho, uint8_t row, uint8_t column) {
    uint8_t seed[MLDSA_SEED_BYTES + 2], stream[5 * SHAKE128_RATE];
    memcpy(seed, rho, MLDSA_SEED_BYTES);
    seed[MLDSA_SEED_BYTES] = column;
    seed[MLDSA_SEED_BYTES + 1] = row;
    shake128(stream, sizeof stream, seed, sizeof seed);
    unsigned kept = 0, rejected = 0, run = 0;
    for (const uint8_t *at = stream; kept < MLDSA_N && at < stream + sizeof stream; at += 3) {
        int32_t draw = at[0] | at[1] << 8 | (at[2] & 0x7F) << 16;
        run = draw < MLDSA_Q ? 0 : run + 1;
        if (draw >= MLDSA_Q - 1) {
            note(draw == MLDSA_Q - 1, "ExpandA draws q - 1, which it must keep");
            note(draw == MLDSA_Q, "ExpandA draws q, which it must reject");
            note(draw == MLDSA_Q + 1, "ExpandA draws q + 1, which it must reject");
            note(run == 2, "ExpandA rejects two draws in a row");
            note(run && kept == MLDSA_N - 1, "ExpandA rejects a draw for a last coefficient");
        }
        kept += !run;
        rejected += !!run;
    }
    return rejected;
}

/* Algorithms 31 and 15. Returns how many half-bytes were drawn. */
static unsigned watch_secret(const uint8_t *long_seed, uint8_t index) {
    uint8_t seed[MLDSA_LONG_SEED_BYTES + 2] = {0}, stream[MLDSA_ETA * SHAKE256_RATE];
    memcpy(seed, long_seed, MLDSA_LONG_SEED_BYTES);
    seed[MLDSA_LONG_SEED_BYTES] = index;
    shake256(stream, sizeof stream, seed, sizeof seed);
    unsigned drawn = 0;
    for (unsigned kept = 0; kept < MLDSA_N && drawn < 2 * sizeof stream; drawn++) {
        kept += (stream[drawn / 2] >> (drawn % 2 * 4) & 15) < (MLDSA_ETA == 2 ? 15 : 9);
    }
    const unsigned block = 2 * SHAKE256_RATE;
    note(drawn % block == 0, "ExpandS ends on the last half-byte of block %u", drawn / block);
    note(drawn % block == 1, "ExpandS needs one half-byte of block %u", drawn / block + 1);
    return drawn;
}

void __wrap_mldsa_keygen(uint8_t *pk, uint8_t *sk, const uint8_t seeds[MLDSA_KEY_SEEDS_BYTES]) {
    unsigned rejected = 0, drawn = 0;
    for (uint8_t entry = 0; entry < MLDSA_K * MLDSA_L; entry++) {
        rejected = larger(rejected, watch_matrix_entry(seeds, entry / MLDSA_L, entry % MLDSA_L));
    }
    for (uint8_t index = 0; index < MLDSA_K + MLDSA_L; index++) {
        drawn = larger(drawn, watch_secret(seeds + MLDSA_SEED_BYTES, index));
    }
    note_record(rejected, "ExpandA rejects {} draws for one polynomial");
    note_record((drawn + 1) / 2, "ExpandS needs {} bytes for one polynomial");
    __real_mldsa_keygen(pk, sk, seeds);
}

/* Algorithm 35. */
void __wrap_mldsa_power2round(poly *t1, poly *t0, const poly *t) {
    const int32_t half = 1 << (MLDSA_D - 1);
    for (unsigned n = 0; n < MLDSA_N; n++) {
        int32_t r = canonical(t->coefficients[n]), low = r % (2 * half);
        if (low == 0 || low == half || low == half + 1) {
            note(r == 0, "a coefficient of t is 0");
            note(r == MLDSA_Q - 1, "a coefficient of t is q - 1");
            note(low == half, "Power2Round gives the largest t0, 2^12");
            note(low == half + 1, "Power2Round gives the smallest t0, 1 - 2^12");
        }
    }
    __real_mldsa_power2round(t1, t0, t);
}

/* Lets a near miss go on, to see whether it is the only reason to reject the attempt. */
bool __wrap_mldsa_norm_is_below(const poly *f, int32_t bound) {
    int32_t *largest = attempt.largest[bound == bounds[R0] ? R0 : bound == bounds[Z] ? Z : CT0];
    int32_t most = largest[0], least = -largest[1];
    for (unsigned n = 0; n < MLDSA_N; n++) {
        most = f->coefficients[n] > most ? f->coefficients[n] : most;
        least = f->coefficients[n] < least ? f->coefficients[n] : least;
    }
    largest[0] = most;
    largest[1] = -least;
    return most <= bound + 1 && -least <= bound + 1;
}

unsigned __wrap_mldsa_make_hints(poly *h, const poly *r, const poly *z) {
    attempt.r[attempt.rows] = *r;
    attempt.ct0[attempt.rows] = *z;
    return attempt.hints[attempt.rows++] = __real_mldsa_make_hints(h, r, z);
}

/* Algorithm 39, as most code computes it: from r0 + c t0, and the high bits. */
static void note_make_hint(int32_t r, int32_t ct0) {
    int32_t r0, high = decompose(&r0, r), sum = r0 + ct0;
    int32_t past = (sum < 0 ? -sum : sum) - MLDSA_GAMMA2;
    if (past < -1 || past > 1) {
        return;
    }
    const char *const below[] = {"-gamma2 + 1", "-gamma2", "-gamma2 - 1"};
    const char *const above[] = {"gamma2 - 1", "gamma2", "gamma2 + 1"};
    bool wraps = past >= 0 && high == (sum < 0 ? 0 : LAST_HIGH);
    const char *where = sum < 0 ? " where the high bits are 0" : " where the high bits are largest";
    note(true, "MakeHint meets low bits plus c t0 of exactly %s%s",
         (sum < 0 ? below : above)[past + 1], wraps ? where : "");
}

/* Algorithm 29. */
static void note_ball(const uint8_t *challenge) {
    uint8_t stream[2 * SHAKE256_RATE];
    shake256(stream, sizeof stream, challenge, MLDSA_CHALLENGE_BYTES);
    unsigned at = 8;
    for (unsigned i = MLDSA_N - MLDSA_TAU; i < MLDSA_N; at++) {
        note(stream[at] == i, "SampleInBall draws its own index, which it must keep");
        note(stream[at] == i + 1, "SampleInBall draws its index plus 1, which it must reject");
        i += stream[at] <= i;
    }
    note_record(at, "SampleInBall needs {} bytes");
}

static void note_accepted(const signer *s, unsigned hints) {
    note(hints == MLDSA_OMEGA, "the signature has exactly omega hints");
    note(hints == MLDSA_OMEGA - 1, "the signature has omega - 1 hints");
    for (unsigned i = 0; i < MLDSA_K; i++) {
        note(attempt.hints[i] == 0, "a polynomial of the signature has no hints");
        for (unsigned n = 0; n < MLDSA_N; n++) {
            int32_t w = canonical(attempt.w[i].coefficients[n]);
            if (w == 0 || w == MLDSA_Q - 1) {
                note(true, "Decompose meets a coefficient of w that is %s", w ? "q - 1" : "0");
            }
            note_make_hint(attempt.r[i].coefficients[n], attempt.ct0[i].coefficients[n]);
        }
    }
    note_ball(s->challenge);
}

/* Algorithm 7, lines 23 and 28. A bound is noted only where it alone decides the attempt. */
static bool respond(signer *s, const uint8_t *sk) {
    attempt.rows = 0;
    memset(attempt.largest, 0, sizeof attempt.largest);
    memcpy(attempt.w, s->secret.w, sizeof attempt.w);
    mldsa_signer_respond(s, sk, MLDSA_Z_BOUND);
    if (attempt.rows < MLDSA_K) {
        return false;
    }
    unsigned hints = 0;
    for (unsigned i = 0; i < MLDSA_K; i++) {
        hints += attempt.hints[i];
    }
    unsigned reasons = hints > MLDSA_OMEGA;
    for (unsigned side = 0; side < 2 * NORMS; side++) {
        reasons += attempt.largest[side / 2][side % 2] >= bounds[side / 2];
    }
    for (unsigned side = 0; side < 2 * NORMS; side++) {
        const char *const verdicts[] = {"accepted with", "rejected only for", "rejected only for"};
        const char *const places[] = {"one short of", "exactly at", "one past"};
        int32_t past = attempt.largest[side / 2][side % 2] - bounds[side / 2];
        if (past >= -1 && reasons == (past >= 0)) {
            note(true, "an attempt is %s a %s coefficient of %s %s its bound (%s)",
                 verdicts[past + 1], side % 2 ? "negative" : "positive", names[side / 2],
                 places[past + 1], bound_names[side / 2]);
        }
    }
    note(reasons == 1 && hints == MLDSA_OMEGA + 1,
         "an attempt is rejected only for having omega + 1 hints");
    if (reasons == 0) {
        note_accepted(s, hints);
    }
    return reasons == 0;
}

/* The loop is repeated here, as the linker cannot come between two functions of one file. */
bool __wrap_mldsa_sign(uint8_t *signature, const uint8_t *sk, const uint8_t *mu,
                       const uint8_t *mask_seed) {
    static signer s;
    mldsa_signer_start(&s, sk);
    attempts = 0;
    do {
        mldsa_signer_mask(&s, mask_seed, attempts++);
        mldsa_signer_commit(&s, mu);
    } while (!respond(&s, sk));
    mldsa_signer_encode(signature, &s);
    return true;
}

unsigned probe_exchange(const uint8_t *message, size_t length) {
    uint8_t pk[MLDSA_PK_BYTES], sk[MLDSA_SK_BYTES], signature[MLDSA_SIGNATURE_BYTES];
    size_t signature_length;
    crypto_sign_keypair(pk, sk);
    crypto_sign_signature(signature, &signature_length, message, length, sk);
    note_record(attempts, "signing takes {} attempts");
    return attempts;
}
