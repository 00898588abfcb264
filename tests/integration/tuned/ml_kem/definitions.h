/* FIPS 203's definitions, with no care for speed, to hold the kernels against.
 * A program first includes its implementation's poly.h. */
#include <stdbool.h>
#include <string.h>

enum { N = MLKEM_N, Q = MLKEM_Q, PATTERNS = 24 };

static int residue(int x) {
    return (x % Q + Q) % Q;
}

static int power_of_17(unsigned exponent) {
    int power = 1;
    while (exponent--) {
        power = power * 17 % Q;
    }
    return power;
}

static unsigned reversed(unsigned seven_bits) {
    unsigned result = 0;
    for (unsigned bit = 0; bit < 7; bit++) {
        result |= (seven_bits >> bit & 1) << (6 - bit);
    }
    return result;
}

static int get(const poly *f, unsigned i) {
    int16_t value;
    memcpy(&value, (const char *)f + 2 * i, 2);
    return value;
}

static void set(poly *f, unsigned i, int value) {
    memcpy((char *)f + 2 * i, &(int16_t){(int16_t)value}, 2);
}

/* Each coefficient at one end of a range, where sums grow fastest: all at the same end, in runs of
 * each length that a layer pairs, and then at random. */
static void fill(poly *f, unsigned pattern, int low, int high) {
    static uint32_t random = 1;
    for (unsigned i = 0; i < N; i++) {
        random = random * 1664525 + 1013904223;
        unsigned choice = pattern < 18 ? (i >> pattern / 2) + pattern : random >> 31;
        set(f, i, choice % 2 ? low : high);
    }
}

/* Algorithm 9, in [0, q). */
static void plain_ntt(poly *f) {
    for (unsigned len = 128, i = 1; len >= 2; len /= 2) {
        for (unsigned start = 0; start < N; start += 2 * len) {
            int zeta = power_of_17(reversed(i++));
            for (unsigned j = start; j < start + len; j++) {
                int t = zeta * get(f, j + len);
                set(f, j + len, residue(get(f, j) - t));
                set(f, j, residue(get(f, j) + t));
            }
        }
    }
}

/* Algorithms 11 and 12: sum += f g. */
static void plain_multiply_add(poly *sum, const poly *f, const poly *g) {
    for (unsigned i = 0; i < N; i += 2) {
        int a0 = get(f, i), a1 = get(f, i + 1), b0 = get(g, i), b1 = get(g, i + 1);
        int gamma = power_of_17(2 * reversed(i / 2) + 1);
        set(sum, i, residue(get(sum, i) + a0 * b0 + residue(a1 * b1) * gamma));
        set(sum, i + 1, residue(get(sum, i + 1) + a0 * b1 + a1 * b0));
    }
}

static bool is_within(const poly *f, int bound) {
    for (unsigned i = 0; i < N; i++) {
        if (get(f, i) < -bound || get(f, i) > bound) {
            return false;
        }
    }
    return true;
}

/* Whether f = scale g mod q. */
static bool is_multiple(const poly *f, int scale, const poly *g) {
    for (unsigned i = 0; i < N; i++) {
        if (residue(get(f, i) - scale * get(g, i))) {
            return false;
        }
    }
    return true;
}

static int value_in(const uint8_t *bytes, unsigned i, unsigned d) {
    int value = 0;
    for (unsigned bit = 0; bit < d; bit++) {
        value |= (bytes[(i * d + bit) / 8] >> (i * d + bit) % 8 & 1) << bit;
    }
    return value;
}

/* Whether `pack` is ByteEncode_d after Compress_d, on every 16-bit coefficient. */
static bool packs(void (*pack)(uint8_t *, poly *), unsigned d) {
    for (int first = INT16_MIN; first <= INT16_MAX; first += N) {
        poly f;
        uint8_t bytes[MLKEM_POLY_BYTES];
        for (unsigned i = 0; i < N; i++) {
            set(&f, i, first + (int)i);
        }
        pack(bytes, &f);
        for (unsigned i = 0; i < N; i++) {
            int x = residue(first + (int)i);
            if (value_in(bytes, i, d) != (d == 12 ? x : ((2 * x << d) + Q) / (2 * Q) % (1 << d))) {
                return false;
            }
        }
    }
    return true;
}

static bool transforms(int gives) {
    bool right = true;
    for (unsigned pattern = 0; pattern < PATTERNS; pattern++) {
        poly f;
        fill(&f, pattern, -Q, Q);
        poly expected = f;
        plain_ntt(&expected);
        mlkem_ntt(&f);
        right &= is_within(&f, gives) && is_multiple(&f, 1, &expected);
    }
    return right;
}

static bool transforms_back(int needs, int gives, int scale) {
    bool right = true;
    for (unsigned pattern = 0; pattern < PATTERNS; pattern++) {
        poly original;
        fill(&original, pattern, -needs, needs);
        poly f = original;
        mlkem_inverse_ntt(&f);
        right &= is_within(&f, gives);
        plain_ntt(&f);
        right &= is_multiple(&f, scale, &original);
    }
    return right;
}
