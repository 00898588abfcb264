/* Prints the name of each Cortex-M4 kernel that is right at the bounds which its header states. */
#include "board.h"
#include "encode.h"
#include "matrix.h"

#include "definitions.h"

enum { REDUCED = (Q + 1) / 2 };

void mlkem_inner_product(poly *sum, const poly f[MLKEM_K], const poly g[MLKEM_K]);

static void report(const char *name, bool right) {
    for (; right && *name; name++) {
        pqfarm_board_send((uint8_t)*name);
    }
    pqfarm_board_send('\n');
    pqfarm_board_flush();
}

static void encode(uint8_t *bytes, poly *f) {
    mlkem_encode(bytes, f);
}

static void put_u(uint8_t *bytes, poly *f) {
    mlkem_put_u(&(ciphertext_sink){.next = bytes}, f);
}

static void put_v(uint8_t *bytes, poly *f) {
    mlkem_put_v(&(ciphertext_sink){.next = bytes}, f);
}

/* With a v of zero, the message is that of -f, which compresses as f does. So does -2^15, which
 * has no negative. */
static void recover_message(uint8_t *bytes, poly *f) {
    static const uint8_t zero[MLKEM_PACKED_BYTES(MLKEM_DV)];
    mlkem_recover_message(bytes, zero, f);
}

static bool multiplies(void) {
    bool right = true;
    for (unsigned pattern = 15; pattern < 19; pattern++) {
        poly f[MLKEM_K], g[MLKEM_K], expected = {0}, at_once, by_parts = {0};
        for (unsigned j = 0; j < MLKEM_K; j++) {
            fill(&f[j], 16, 0, 4095);
            fill(&g[j], pattern, -5 * Q, 5 * Q);
            plain_multiply_add(&expected, &f[j], &g[j]);
            mlkem_multiply_add(&by_parts, f[j].coefficients, &g[j], 0, 8);
            mlkem_multiply_add(&by_parts, f[j].coefficients + 8, &g[j], 8, N);
        }
        mlkem_inner_product(&at_once, f, g);
        right &= is_within(&at_once, REDUCED) && is_multiple(&expected, W_MOD_Q, &at_once);
        right &= is_within(&by_parts, REDUCED) && is_multiple(&expected, W_MOD_Q, &by_parts);
    }
    return right;
}

static bool draws_the_line_at_q(void) {
    uint8_t ek[MLKEM_VECTOR_BYTES];
    for (unsigned at = 0; at < sizeof ek; at += 3) {
        memcpy(ek + at, (uint8_t[]){0x00, 0x0D, 0xD0}, 3); /* q - 1, twice */
    }
    bool right = mlkem_is_canonical(ek);
    for (unsigned bit = 0; bit < 8 * sizeof ek; bit += 12) {
        ek[bit / 8] ^= (uint8_t)(1 << bit % 8);
        right &= !mlkem_is_canonical(ek);
        ek[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    return right;
}

static bool compares_every_byte(void) {
    uint8_t expected[MLKEM_PACKED_BYTES(MLKEM_DU) + MLKEM_PACKED_BYTES(MLKEM_DV)] = {0};
    bool right = true;
    for (unsigned at = 0; at <= sizeof expected; at++) {
        memset(expected, 0, sizeof expected);
        memset(expected + at, 1 << at % 8, at < sizeof expected);
        ciphertext_sink sink = {.expected = expected};
        mlkem_put_u(&sink, &(poly){0});
        mlkem_put_v(&sink, &(poly){0});
        right &= (sink.difference != 0) == (at < sizeof expected);
    }
    return right;
}

int main(void) {
    pqfarm_board_start(PQFARM_CLOCK_TIMING);
    report("ntt", transforms(5 * Q));
    report("inverse", transforms_back(REDUCED, REDUCED, W_MOD_Q));
    report("product", multiplies());
    report("encode", packs(encode, 12));
    report("u", packs(put_u, MLKEM_DU));
    report("v", packs(put_v, MLKEM_DV));
    report("message", packs(recover_message, 1));
    report("modulus", draws_the_line_at_q());
    report("comparison", compares_every_byte());
    return 0;
}
