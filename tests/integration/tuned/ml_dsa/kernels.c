/* Prints the name of each kernel that is right at the bounds which its header states. */
#include "hints.h"
#include "packing.h"
#include "rounding.h"

#include "definitions.h"

#ifdef __arm__
#include "board.h"
#define putchar(character) (pqfarm_board_send((uint8_t)(character)), pqfarm_board_flush())
/* A board tries the residues around each multiple of gamma2, and a host all of them. */
enum { STRIDE = GAMMA2 };
#else
#include <stdio.h>
enum { STRIDE = N };
#endif

void crypto_declassify(const void *bytes, size_t length) {
    (void)bytes, (void)length;
}

static bool transforms(void) {
    bool right = true;
    for (unsigned pattern = 0; pattern < PATTERNS; pattern++) {
        poly f, expected;
        fill(&f, pattern, 1 - Q, Q - 1);
        expected = f;
        plain_ntt(&expected);
        mldsa_ntt(&f);
        right &= is_within(&f, 10 * Q) && is_multiple(&f, 1, &expected);
    }
    return right;
}

static bool transforms_back(void) {
    bool right = true;
    for (unsigned pattern = 0; pattern < PATTERNS; pattern++) {
        poly f, input;
        fill(&input, pattern, 1 - Q, Q - 1);
        f = input;
        mldsa_inverse_ntt_times_r(&f);
        right &= is_within(&f, 3 * Q / 4);
        plain_ntt(&f);
        right &= is_multiple(&f, R_MOD_Q, &input);
    }
    return right;
}

static bool multiplies(void) {
    bool right = true;
    for (unsigned pattern = RANDOM - 2; pattern < PATTERNS; pattern++) {
        static poly f[MLDSA_L + 1], g[MLDSA_L + 1];
        poly expected = {0}, h;
        for (unsigned j = 0; j <= MLDSA_L; j++) {
            fill(&f[j], pattern | (pattern < RANDOM), 0, j < MLDSA_L ? Q : 10 * Q);
            fill(&g[j], pattern, -10 * Q, 10 * Q);
            EACH(i) {
                const int64_t product = (int64_t)f[j].coefficients[i] * g[j].coefficients[i];
                expected.coefficients[i] = residue(expected.coefficients[i] + product);
            }
        }
        mldsa_extended_row_product(&h, f, g);
        right &= is_within(&h, Q - 1) && is_multiple(&expected, R_MOD_Q, &h);
    }
    return right;
}

static bool rounds(void) {
    bool right = true;
    for (int32_t first = -(Q / STRIDE + 1) * STRIDE - N / 2; first < Q; first += STRIDE) {
        poly r, r1;
        EACH(i) {
            r.coefficients[i] = (first + (int32_t)i) % Q;
        }
        mldsa_high_bits(&r1, &r);
        EACH(i) {
            int32_t r0;
            right &= r1.coefficients[i] == plain_decompose(&r0, r.coefficients[i]);
        }
    }
    return right;
}

static bool draws_the_line_at_the_norm(void) {
    const int32_t bound = MLDSA_Z_BOUND;
    poly z;
    fill(&z, 0, 1 - bound, bound - 1);
    bool right = mldsa_norm_is_below(&z, bound);
    EACH(i) {
        const int32_t inside = z.coefficients[i];
        z.coefficients[i] = i / 8 % 2 ? bound : -bound;
        right &= !mldsa_norm_is_below(&z, bound);
        z.coefficients[i] = inside;
    }
    return right;
}

/* One coefficient of w - c s2 lies on either side of a limit, with the largest c s1 and c s2. */
static bool splits_pairs(void) {
    bool right = true;
    for (unsigned n = 0; n < 8 * (2 * MLDSA_W1_VALUES - 2); n++) {
        const int32_t limit = GAMMA2 - MLDSA_BETA, centre = (int32_t)(n / 8) + 2 - MLDSA_W1_VALUES;
        const int32_t r = (centre * 2 * GAMMA2 + (n & 4 ? 1 : -1) * (limit + 1 - (int)(n % 4))) % Q;
        const int32_t cs1 = n & 8 ? MLDSA_BETA : -MLDSA_BETA, cs2 = n & 16 ? cs1 : -cs1;
        poly w = {0}, pair = {0};
        w.coefficients[n % N] = r + cs2;
        pair.coefficients[n % N] = cs1 * (1 << PAIR_SHIFT) + cs2;
        int32_t r0;
        plain_decompose(&r0, r);
        right &= mldsa_take_cs2(&w, &pair) == (-limit < r0 && r0 < limit);
        right &= w.coefficients[n % N] == r && pair.coefficients[n % N] == cs1;
    }
    return right;
}

/* So many hints, spread over the rows, must lead from w' back to the high bits of r. */
static bool hints_round_trip(unsigned count) {
    static poly r[MLDSA_K], ct0[MLDSA_K];
    memset(r, 0, sizeof r);
    memset(ct0, 0, sizeof ct0);
    for (unsigned n = 0; n < count; n++) {
        const int32_t up = n / MLDSA_W1_VALUES % 2, edge = (int32_t)(n % MLDSA_W1_VALUES) * 2 + 1;
        r[n % MLDSA_K].coefficients[n * 255 % N] = edge * GAMMA2 + !up;
        ct0[n % MLDSA_K].coefficients[n * 255 % N] = up ? 1 : -1;
    }
    hint_bits hints;
    uint8_t bytes[MLDSA_HINT_BYTES];
    bool right = true;
    for (unsigned row = 0; row < MLDSA_K; row++) {
        right &= mldsa_add_hints(&hints, row, &r[row], &ct0[row]);
    }
    if (!mldsa_publish_hints(bytes, &hints)) {
        return false;
    }
    for (unsigned row = 0; row < MLDSA_K; row++) {
        EACH(i) {
            ct0[row].coefficients[i] += r[row].coefficients[i];
        }
        mldsa_use_hints(&ct0[row], bytes, row);
        EACH(i) {
            int32_t r0;
            right &= ct0[row].coefficients[i] == plain_decompose(&r0, r[row].coefficients[i]);
        }
    }
    return right && bytes[MLDSA_HINT_BYTES - 1] == count;
}

static bool draws_the_line_at_omega(void) {
    hint_bits hints;
    const poly zero = {0}, large = {{[N - 1] = GAMMA2}};
    return hints_round_trip(0) && hints_round_trip(MLDSA_OMEGA) &&
           !hints_round_trip(MLDSA_OMEGA + 1) &&
           (MLDSA_K > 4 || !mldsa_add_hints(&hints, 0, &zero, &large));
}

/* At odd addresses, and with a mark after each output that must survive. */
static bool packs(void) {
    enum { MARK = 0xA5, T0_HALF = 1 << (MLDSA_D - 1) };
    uint8_t room[2][Z_BYTES + 2], *first = room[0] + 1, *second = room[1] + 1;
    bool right = true;
    for (unsigned pattern = RANDOM - 2; pattern < PATTERNS; pattern++) {
        poly f, high, low;
        memset(room, MARK, sizeof room);
        fill(&f, pattern, 0, MLDSA_W1_VALUES - 1);
        mldsa_pack_w1(first, &f);
        EACH(i) {
            right &= field_at(first, MLDSA_W1_BITS, i) == f.coefficients[i];
        }
        right &= first[W1_BYTES] == MARK;

        fill(&f, pattern, 0, Q - 1);
        mldsa_pack_t(first, second, &f);
        mldsa_unpack_scaled_t1(&high, first);
        mldsa_unpack_t0(&low, second);
        EACH(i) {
            right &= low.coefficients[i] - high.coefficients[i] == f.coefficients[i];
            right &= low.coefficients[i] == T0_HALF - field_at(second, MLDSA_T0_BITS, i);
        }
        right &= first[32 * MLDSA_T1_BITS] == MARK && second[32 * MLDSA_T0_BITS] == MARK;

        fill(&f, pattern, 1 - MLDSA_GAMMA1, MLDSA_GAMMA1);
        mldsa_pack_z(first, &f);
        mldsa_unpack_z(&low, first);
        EACH(i) {
            right &= MLDSA_GAMMA1 - field_at(first, MLDSA_Z_BITS, i) == f.coefficients[i];
            right &= low.coefficients[i] == f.coefficients[i];
        }
        right &= first[Z_BYTES] == MARK;
    }
    return right;
}

static void report(const char *name, bool right) {
    for (; right && *name; name++) {
        putchar(*name);
    }
    putchar('\n');
}

int main(void) {
#ifdef __arm__
    pqfarm_board_start(PQFARM_CLOCK_TIMING);
#endif
    report("ntt", transforms());
    report("inverse", transforms_back());
    report("product", multiplies());
    report("rounding", rounds());
    report("norm", draws_the_line_at_the_norm());
    report("pairs", splits_pairs());
    report("hints", draws_the_line_at_omega());
    report("packing", packs());
    return 0;
}
