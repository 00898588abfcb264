/* The edges of FIPS 204 that no search reaches. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api.h"
#include "cases.h"
#include "encode.h"
#include "field.h"
#include "rounding.h"
#include "sample.h"
#include "shake_spans.h"
#include "signer.h"

enum { Q = MLDSA_Q, GAMMA2 = MLDSA_GAMMA2, LARGEST_Z = MLDSA_Z_BOUND - 1, ALL = MLDSA_K * MLDSA_N };

static uint8_t pk[MLDSA_PK_BYTES], sk[MLDSA_SK_BYTES], message[2], mu[MLDSA_MU_BYTES];
static uint8_t signed_message[MLDSA_SIGNATURE_BYTES + sizeof message];
static signer s;
static poly hints[MLDSA_K];

static void fill(poly *f, unsigned count, int32_t even, int32_t odd) {
    for (unsigned at = 0; at < count * MLDSA_N; at++) {
        f[at / MLDSA_N].coefficients[at % MLDSA_N] = at % 2 ? odd : even;
    }
}

static int32_t *coefficient(poly *vector, unsigned at) {
    return &vector[at / MLDSA_N].coefficients[at % MLDSA_N];
}

static void set_secrets(int32_t secret, int32_t t0) {
    poly f;
    for (unsigned i = 0; i < MLDSA_L + MLDSA_K; i++) {
        fill(&f, 1, secret, secret);
        mldsa_encode_s(sk + MLDSA_SK_S1(i), &f);
        fill(&f, 1, t0, t0);
        mldsa_encode_t0(sk + MLDSA_SK_T0(i % MLDSA_K), &f);
    }
}

/* With t1 = 0 this is a true key pair, whose s1 and s2 are zero. */
static void set_key(uint8_t t1_bytes) {
    const uint8_t prefix[2] = {0, 0}, *tr = sk + MLDSA_SK_TR;
    memset(pk + MLDSA_PK_T1(0), t1_bytes, MLDSA_PK_BYTES - MLDSA_PK_T1(0));
    shake256_spans(sk + MLDSA_SK_TR, MLDSA_TR_BYTES, SPANS({pk, sizeof pk}));
    set_secrets(0, 0);
    shake256_spans(
        mu, sizeof mu,
        SPANS({tr, MLDSA_TR_BYTES}, {prefix, MLDSA_PLAIN_PREFIX_BYTES}, {message, sizeof message}));
    mldsa_signer_start(&s, sk);
}

/* Where t1 2^d is 0 or -1, w' is A z or all but that, whatever c is. So any z and any hints make a
 * valid signature, if the challenge is computed last. */
static void print_forgery(const char *which) {
    uint8_t w1[MLDSA_K][MLDSA_PACKED_BYTES(MLDSA_W1_BITS)], opened[sizeof signed_message];
    mldsa_signer_commit(&s, mu);
    for (unsigned i = 0; i < MLDSA_K; i++) {
        mldsa_use_hints(&s.secret.w[i], &hints[i]);
        mldsa_encode_w1(w1[i], &s.secret.w[i]);
        s.secret.w[i] = hints[i];
    }
    shake256_spans(s.challenge, sizeof s.challenge,
                   SPANS({mu, sizeof mu}, {(const uint8_t *)w1, sizeof w1}));
    mldsa_signer_encode(signed_message, &s);
    memcpy(signed_message + MLDSA_SIGNATURE_BYTES, message, sizeof message);
    size_t length;
    require(!crypto_sign_open(opened, &length, signed_message, sizeof signed_message, pk), which);
    print_field("pk", pk, sizeof pk);
    print_field("sm", signed_message, sizeof signed_message);
    print_case("verify", false, "a valid signature %s", which);
    fill(hints, MLDSA_K, 0, 0);
}

static void add_hints(unsigned row, unsigned first, unsigned count) {
    for (unsigned n = first; n < first + count; n++) {
        hints[row].coefficients[n] = 1;
    }
}

/* Algorithm 21. */
static void craft_hints(void) {
    char which[100];
    fill(s.secret.z, MLDSA_L, 1, 2);
    for (unsigned empty = 0; empty < MLDSA_K; empty++) {
        for (unsigned row = 0; row < MLDSA_K; row++) {
            add_hints(row, 10 * row + 1, row == empty ? 0 : 2);
        }
        snprintf(which, sizeof which, "in which polynomial %u has no hints", empty);
        print_forgery(which);
    }
    print_forgery("that has no hints at all");
    add_hints(0, 0, MLDSA_OMEGA);
    print_forgery("that has omega hints, all at the start of the first polynomial");
    add_hints(MLDSA_K - 1, MLDSA_N - MLDSA_OMEGA, MLDSA_OMEGA);
    print_forgery("that has omega hints, all at the end of the last polynomial");
    for (unsigned total = MLDSA_OMEGA - 1; total <= MLDSA_OMEGA; total++) {
        for (unsigned hint = 0; hint < total; hint++) {
            add_hints(hint % MLDSA_K, 3 * hint, 1);
        }
        print_forgery(total == MLDSA_OMEGA ? "that has exactly omega hints, spread evenly"
                                           : "that has omega - 1 hints, spread evenly");
    }
    for (unsigned n = 0; n < MLDSA_N; n += MLDSA_N - 1) {
        for (unsigned row = 0; row < MLDSA_K; row++) {
            add_hints(row, n, 1);
        }
        snprintf(which, sizeof which, "in which each polynomial has one hint, at index %u", n);
        print_forgery(which);
    }
}

/* Algorithm 8, line 13. */
static void craft_z(void) {
    fill(s.secret.z, MLDSA_L, LARGEST_Z, LARGEST_Z);
    print_forgery("whose z is gamma1 - beta - 1 throughout, the largest allowed");
    fill(s.secret.z, MLDSA_L, -LARGEST_Z, -LARGEST_Z);
    print_forgery("whose z is -(gamma1 - beta - 1) throughout, the smallest allowed");
    fill(s.secret.z, MLDSA_L, LARGEST_Z, -LARGEST_Z);
    print_forgery("whose z is the largest and the smallest allowed in turn");
    fill(s.secret.z, MLDSA_L, 0, 0);
    print_forgery("whose z is zero");
    set_key(0xFF);
    fill(s.secret.z, MLDSA_L, 1, 2);
    print_forgery("under a key whose t1 is 1023 throughout");
    set_key(0);
}

static int64_t inverse(int64_t a) {
    int64_t power = 1;
    for (int32_t exponent = Q - 2; exponent; exponent >>= 1, a = a * a % Q) {
        power = exponent & 1 ? power * a % Q : power;
    }
    return power;
}

/* Sets z so that some coefficient of A z is `wanted`, and returns which. A z is linear in the first
 * coefficient of z, and the solution is small enough for one place in 32 or so. */
static unsigned aim_w(int32_t wanted) {
    static poly slope[MLDSA_K];
    fill(s.secret.z, MLDSA_L, 0, 0);
    *coefficient(s.secret.z, 0) = 1;
    mldsa_signer_commit(&s, mu);
    memcpy(slope, s.secret.w, sizeof slope);
    fill(s.secret.z, MLDSA_L, 0, 1);
    mldsa_signer_commit(&s, mu);
    for (unsigned at = 0;; at++) {
        require(at < ALL, "a coefficient of w");
        int64_t missing = wanted - *coefficient(s.secret.w, at);
        int32_t z = canonical((int32_t)(missing * inverse(*coefficient(slope, at)) % Q));
        if (z <= LARGEST_Z) {
            *coefficient(s.secret.z, 0) = z;
            mldsa_signer_commit(&s, mu);
            require(canonical(*coefficient(s.secret.w, at)) == wanted, "a coefficient of w");
            return at;
        }
    }
}

/* Algorithms 40 and 36. */
static void craft_use_hint(void) {
    const struct {
        int32_t value;
        bool is_edge_of_high_bits;
        const char *words;
    } edges[] = {
        {0, true, "0, whose low bits are 0 and whose high bits are 0"},
        {1, false, "1, whose low bits are 1"},
        {GAMMA2 - 1, false, "gamma2 - 1"},
        {GAMMA2, true, "gamma2, the last whose high bits are 0"},
        {GAMMA2 + 1, true, "gamma2 + 1, the first whose high bits are 1"},
        {2 * GAMMA2 - 1, false, "2 gamma2 - 1, whose low bits are -1"},
        {2 * GAMMA2, false, "2 gamma2, whose low bits are 0"},
        {2 * GAMMA2 + 1, false, "2 gamma2 + 1, whose low bits are 1"},
        {Q - 1 - 2 * GAMMA2, false, "q - 1 - 2 gamma2, whose high bits are largest"},
        {Q - 1 - GAMMA2, true, "q - 1 - gamma2, the last before Decompose wraps"},
        {Q - GAMMA2, true, "q - gamma2, the first at which Decompose wraps"},
        {Q - GAMMA2 + 1, false, "q - gamma2 + 1"},
        {Q - 1, true, "q - 1, the last at which Decompose wraps"},
    };
    for (unsigned edge = 0; edge < sizeof edges / sizeof *edges; edge++) {
        for (int32_t hint = !edges[edge].is_edge_of_high_bits; hint <= 1; hint++) {
            char which[150];
            *coefficient(hints, aim_w(edges[edge].value)) = hint;
            snprintf(which, sizeof which, "in which UseHint has %s hint on %s", hint ? "a" : "no",
                     edges[edge].words);
            print_forgery(which);
        }
    }
}

static unsigned masks;

__typeof__(mldsa_sample_mask) __real_mldsa_sample_mask;
void __wrap_mldsa_sample_mask(poly *y, const uint8_t seed[MLDSA_LONG_SEED_BYTES], unsigned count) {
    masks = count + 1;
    __real_mldsa_sample_mask(y, seed, count);
}

/* Returns the number of attempts. */
static unsigned sign(void) {
    size_t length;
    use_seed(0);
    require(!crypto_sign(signed_message, &length, message, sizeof message, sk), "a signature");
    return masks / MLDSA_L;
}

static void print_signing(bool may_refuse, const char *which) {
    print_field("sk", sk, sizeof sk);
    print_field("msg", message, sizeof message);
    print_case("sign", may_refuse, "a key %s", which);
}

/* Signs with t0 = 0, and leaves that signature's c and w. As s1 and s2 are zero, w is A z. Nothing
 * before the check of c t0 reads t0, so any other t0 comes to that check in the same attempt. */
static unsigned sign_without_t0(poly *c) {
    set_secrets(0, 0);
    unsigned attempts = sign();
    mldsa_sample_in_ball(c, signed_message);
    for (unsigned j = 0; j < MLDSA_L; j++) {
        mldsa_decode_z(&s.secret.z[j], signed_message + MLDSA_SIGNATURE_Z(j));
    }
    mldsa_signer_commit(&s, mu);
    return attempts;
}

/* Shares `wanted` among the coefficients of t0 that c brings to that place of c t0. */
static void aim_ct0(const poly *c, unsigned at, int32_t wanted) {
    poly t0 = {0};
    const unsigned n = at % MLDSA_N;
    for (unsigned i = 0; i < MLDSA_N; i++) {
        if (c->coefficients[i]) {
            int32_t share = abs(wanted) < 4096 ? wanted : wanted < 0 ? -4095 : 4095;
            t0.coefficients[(n - i) % MLDSA_N] = share * c->coefficients[i] * (i > n ? -1 : 1);
            wanted -= share;
        }
    }
    require(wanted == 0, "a coefficient of c t0");
    mldsa_encode_t0(sk + MLDSA_SK_T0(at / MLDSA_N), &t0);
}

/* Algorithm 7, line 28. Only in the smallest parameter set can c t0 reach gamma2. */
static void craft_ct0_norm(void) {
    const char *const places[] = {"one short of", "exactly at", "one past"};
    for (int32_t side = 0; side < 6 && MLDSA_TAU * 4095 > GAMMA2; side++) {
        poly c;
        char which[100];
        const int32_t past = side / 2 - 1;
        unsigned attempts = sign_without_t0(&c);
        aim_ct0(&c, side % 2 ? 0 : ALL - 1, (side % 2 ? -1 : 1) * (GAMMA2 + past));
        snprintf(which, sizeof which, "that puts a %s coefficient of c t0 %s its bound (gamma2)",
                 side % 2 ? "negative" : "positive", places[past + 1]);
        require((sign() == attempts) == (past < 0), which);
        print_signing(true, which);
    }
}

/* Algorithm 39, where the high bits wrap. A search finds these once in some 10,000 seeds. */
static void craft_make_hint(int32_t high, int32_t sum, const char *words) {
    poly c;
    char which[150];
    unsigned attempts = sign_without_t0(&c), nearest = 0;
    int32_t gap = Q;
    for (unsigned at = 0; at < ALL; at++) {
        int32_t r0;
        if (decompose(&r0, *coefficient(s.secret.w, at)) == high && abs(sum - r0) < abs(gap)) {
            gap = sum - r0;
            nearest = at;
        }
    }
    aim_ct0(&c, nearest, gap);
    snprintf(
        which, sizeof which,
        "with which MakeHint meets low bits plus c t0 of exactly %s where the high bits are %s",
        words, high ? "largest" : "0");
    require(sign() == attempts, which);
    print_signing(true, which);
}

/* Algorithm 7, line 31. A large t0 needs too many hints in most attempts. */
static void craft_long_run(void) {
    const unsigned fewest = 256 / MLDSA_L + 2;
    set_secrets(0, 1 << (MLDSA_D - 1));
    for (unsigned number = 0, attempts = 0; attempts < fewest || attempts > fewest + 8; number++) {
        require(number <= UINT16_MAX, "a long run of attempts");
        message[0] = (uint8_t)number;
        message[1] = (uint8_t)(number >> 8);
        attempts = sign();
    }
    print_signing(true, "that needs so many attempts that the counter of masks passes 255");
}

void craft_cases(void) {
    set_key(0);
    craft_hints();
    craft_z();
    craft_use_hint();
    print_signing(false, "whose s1, s2 and t0 are zero, so that the signature has no hints");
    set_secrets(MLDSA_ETA, 0);
    print_signing(true, "whose s1 and s2 are eta throughout");
    set_secrets(-MLDSA_ETA, 0);
    print_signing(true, "whose s1 and s2 are -eta throughout");
    craft_ct0_norm();
    craft_make_hint(0, -GAMMA2, "-gamma2");
    craft_make_hint(0, -GAMMA2 - 1, "-gamma2 - 1");
    craft_make_hint(MLDSA_W1_VALUES - 1, GAMMA2, "gamma2");
    craft_make_hint(MLDSA_W1_VALUES - 1, GAMMA2 + 1, "gamma2 + 1");
    craft_long_run();
}
