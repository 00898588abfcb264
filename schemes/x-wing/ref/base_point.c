/* A comb on the Edwards form of the curve (RFC 7748, section 4.1). It takes a scalar as four rows
 * of 64 bits, a column at a time, and so needs a quarter of a ladder's doublings. */
#include "base_point.h"

#include "edwards.c"

enum { ROWS = 4, COLUMNS = 64 };

/* 2^64, 2^128 and 2^192 times the base point. */
static const point UPPER_ROWS[ROWS - 1] = {
    {.x = {{0xF4EDA202, 0x3E0B6B8F, 0xD51A35EB, 0x0078DB7E, 0xB4A08A96, 0xD44B60CF, 0xBF2DF9D5,
            0x6222BD88}},
     .y = {{0x82E45313, 0x8F1EFA57, 0xBA902B06, 0x5410B608, 0x261B7C4F, 0xDD6BDAED, 0xEA4ED025,
            0x0325BB42}},
     .z = {{1}},
     .t = {{0xB6740859, 0x2DFD92E9, 0x9CC4BF86, 0x3B0ABE0E, 0x40094560, 0xC79980E6, 0xC7D3AE0A,
            0x628B09E2}}},
    {.x = {{0x60B7E824, 0xFC8047AE, 0xC2E723E5, 0x98E685C9, 0xE14E29A0, 0x952D3984, 0x3C45F32C,
            0x4C27AFFF}},
     .y = {{0x4BF5A66B, 0x5BBABD11, 0x51A4C49E, 0x90D0BE1E, 0x26C29C3A, 0x95F11EB6, 0x526DC87D,
            0x5F2C99E6}},
     .z = {{1}},
     .t = {{0x46F1338A, 0xE9E731C9, 0x6663ADA9, 0x14786482, 0x07924B6A, 0xD4E15600, 0x0BF4602F,
            0x05A164FD}}},
    {.x = {{0xC7DAD28D, 0xDB7AD644, 0xB81D7D26, 0x7A9DDEE1, 0x1C7E177D, 0x2D8D0437, 0x38185E7C,
            0x1BC7AF1E}},
     .y = {{0x00314833, 0xCAF2F659, 0x631B270F, 0x1D027E12, 0x795DC049, 0x7A5EEF87, 0x55661F2F,
            0x61D909D8}},
     .z = {{1}},
     .t = {{0x6636C2C7, 0x51B84521, 0x56DE7EF8, 0x9BB8F236, 0x4B1F0FBD, 0xCCB664DE, 0x54B8FA44,
            0x1A340B80}}},
};

/* The sum that each column of bits stands for. */
static void tabulate_columns(point sums[MULTIPLES]) {
    sums[0] = NEUTRAL;
    for (unsigned row = 0; row < ROWS; row++) {
        point *with_row = &sums[1u << row];
        *with_row = row == 0 ? BASE : UPPER_ROWS[row - 1];
        for (unsigned below = 1; below < 1u << row; below++) {
            add(with_row + below, with_row, &sums[below]);
        }
    }
}

/* Reads every entry. This gathers each word in a register, where look_up copies whole points. */
static void select_sum(point *p, const point sums[MULTIPLES], uint32_t bits) {
    uint32_t masks[MULTIPLES];
    for (uint32_t i = 0; i < MULTIPLES; i++) {
        masks[i] = value_barrier(-(((i ^ bits) - 1) >> 31));
    }
    for (unsigned word = 0; word < F25519_WORDS; word++) {
        uint32_t x = 0, y = 0, z = 0, t = 0;
        for (unsigned i = 0; i < MULTIPLES; i++) {
            x |= masks[i] & sums[i].x.words[word];
            y |= masks[i] & sums[i].y.words[word];
            z |= masks[i] & sums[i].z.words[word];
            t |= masks[i] & sums[i].t.words[word];
        }
        p->x.words[word] = x, p->y.words[word] = y, p->z.words[word] = z, p->t.words[word] = t;
    }
    wipe(masks, sizeof masks);
}

void x25519_multiply_base(uint8_t product[X25519_BYTES], const uint8_t scalar[X25519_BYTES]) {
    element k;
    f25519_decode(&k, scalar);
    k.words[0] &= ~UINT32_C(7);
    k.words[F25519_WORDS - 1] |= UINT32_C(1) << 30;

    point sums[MULTIPLES], sum = NEUTRAL, term;
    tabulate_columns(sums);
    for (unsigned column = COLUMNS; column-- > 0;) {
        uint32_t bits = 0;
        for (unsigned row = 0; row < ROWS; row++) {
            bits |= (k.words[2 * row + (column >> 5)] >> (column & 31) & 1) << row;
        }
        times_two(&sum);
        select_sum(&term, sums, bits);
        add(&sum, &sum, &term);
    }

    /* u = (z + y) / (z - y) */
    f25519_subtract(&term.z, &sum.z, &sum.y);
    f25519_invert(&term.z, &term.z);
    f25519_add(&term.x, &sum.z, &sum.y);
    f25519_multiply(&term.x, &term.x, &term.z);
    f25519_encode(product, &term.x);
    wipe(&k, sizeof k);
    wipe(&sum, sizeof sum);
    wipe(&term, sizeof term);
}
