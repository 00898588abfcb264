/* AES (FIPS 197) in constant time, bitsliced over two blocks.
 *
 * The state is eight planes, one for each bit of a byte. In a plane, bit 8r + 2c + b belongs to
 * row r and column c of block b.
 *
 * ShiftRows is never done ("fixslicing", after Adomnicai and Peyrin). After k rounds, what belongs
 * in column c of row r is still in column c + kr. MixColumns and the round keys allow for that
 * skew, and one step at the end removes it. */
#include "aes_bitsliced.h"
#include "aes_modes.h"
#include "aes_sbox.h"

#define EACH_BYTE 0x01010101u
#define UNROLLED _Pragma("GCC unroll 8")

/* Between planes and columns, in either direction: word 2c + b is column c of block b. It
 * transposes an 8 by 8 matrix of bits in each byte position, by exchanging ever larger corners. */
static void transpose(uint32_t words[8]) {
    UNROLLED
    for (unsigned level = 0; level < 3; level++) {
        const unsigned size = 1u << level;
        const uint32_t corner = UINT32_MAX / ((1u << size) + 1); /* 0x55..., 0x33..., 0x0F... */
        UNROLLED
        for (unsigned i = 0; i < 8; i++) {
            if (!(i & size)) {
                const uint32_t difference = (words[i] >> size ^ words[i + size]) & corner;
                words[i] ^= difference << size;
                words[i + size] ^= difference;
            }
        }
    }
}

/* Brings to each place what is `rows` further down its true column. */
INLINED uint32_t below(uint32_t plane, unsigned rows, unsigned skew) {
    const unsigned bits = 2 * (rows * skew % 4);
    const uint32_t unwrapped = (0xFFu >> bits) * EACH_BYTE;
    return (rotate_right32(plane, 8 * rows + bits) & unwrapped) |
           (rotate_right32(plane, 8 * rows + bits - 8) & ~unwrapped);
}

/* MixColumns and AddRoundKey. With p[r] = s[r] + s[r + 1], row r becomes
 * 2 p[r] + s[r + 1] + p[r + 2]. Doubling moves each plane up one, and reduces the top by 0x1B. */
INLINED void mix_and_add_key(uint32_t planes[8], unsigned skew, const uint32_t key[8]) {
    const uint32_t top = planes[7] ^ below(planes[7], 1, skew);
    uint32_t lower = 0;
    UNROLLED
    for (unsigned i = 0; i < 8; i++) {
        const uint32_t next = below(planes[i], 1, skew), pair = planes[i] ^ next;
        const uint32_t doubled = lower ^ (0x1B >> i & 1 ? top : 0);
        planes[i] = doubled ^ next ^ below(pair, 2, skew) ^ key[i];
        lower = pair;
    }
}

static void encrypt_planes(uint32_t planes[8], const uint32_t *keys, unsigned rounds) {
    for (unsigned i = 0; i < 8; i++) {
        planes[i] ^= keys[i];
    }
    for (unsigned round = 1; round < rounds; round++) {
        substitute_planes(planes);
        keys += 8;
        switch (round % 4) {
        case 0:
            mix_and_add_key(planes, 0, keys);
            break;
        case 1:
            mix_and_add_key(planes, 1, keys);
            break;
        case 2:
            mix_and_add_key(planes, 2, keys);
            break;
        default:
            mix_and_add_key(planes, 3, keys);
        }
    }
    substitute_planes(planes);
    /* The number of rounds is even, so at most the odd rows have their halves exchanged. */
    const uint32_t exchanged = rounds % 4 ? 0x0F000F00 : 0;
    for (unsigned i = 0; i < 8; i++) {
        const uint32_t plane = planes[i] ^ keys[8 + i];
        const uint32_t difference = (plane ^ plane >> 4) & exchanged;
        planes[i] = plane ^ difference ^ difference << 4;
    }
}

static void encrypt_blocks(const uint32_t *round_keys, unsigned rounds, uint8_t *output,
                           const uint8_t *input, size_t blocks) {
    for (size_t first = 0; first < blocks; first += 2) {
        /* A block with no partner is paired with itself. */
        const size_t offsets[2] = {first * AES_BLOCKBYTES,
                                   (first + (first + 1 < blocks)) * AES_BLOCKBYTES};
        uint32_t words[8];
        for (unsigned i = 0; i < 8; i++) {
            words[i] = load_little32(input + offsets[i % 2] + 4 * (i / 2));
        }
        transpose(words);
        encrypt_planes(words, round_keys, rounds);
        transpose(words);
        for (unsigned i = 0; i < 8; i++) {
            store_little32(output + offsets[i % 2] + 4 * (i / 2), words[i]);
        }
    }
}

static uint32_t substitute_word(uint32_t word) {
    uint32_t planes[8], result = SBOX_CONSTANT * EACH_BYTE;
    for (unsigned i = 0; i < 8; i++) {
        planes[i] = word >> i;
    }
    substitute_planes(planes);
    for (unsigned i = 0; i < 8; i++) {
        result ^= (planes[i] & EACH_BYTE) << i;
    }
    return result;
}

/* The plain schedule is made in the upper half, and its planes overwrite it from below. */
static void set_key(uint32_t *round_keys, unsigned rounds, const uint8_t *key) {
    uint32_t *columns = round_keys + 4 * (rounds + 1);
    expand_key(columns, rounds, key);
    for (unsigned round = 0; round <= rounds; round++, columns += 4) {
        uint32_t words[8];
        for (unsigned c = 0; c < 4; c++) {
            /* MixColumns leaves a constant state as it is, so the key can add the S-box's. */
            uint32_t column = round > 0 ? SBOX_CONSTANT * EACH_BYTE : 0;
            for (unsigned r = 0; r < 4; r++) {
                column ^= columns[(c - round * r) % 4] & 0xFFu << 8 * r;
            }
            words[2 * c] = words[2 * c + 1] = column;
        }
        transpose(words);
        memcpy(round_keys + 8 * round, words, sizeof words);
    }
}

void pqfarm_bitsliced_set_key(aes256ctx *context, const unsigned char *key) {
    set_key(context->sk_exp, 14, key);
}

void pqfarm_bitsliced_encrypt(unsigned char *output, const unsigned char *input, size_t blocks,
                              const aes256ctx *context) {
    encrypt_blocks(context->sk_exp, 14, output, input, blocks);
}

void pqfarm_bitsliced_set_rounds(uint32_t *round_keys, unsigned rounds, const uint8_t *key) {
    set_key(round_keys, rounds, key);
}

void pqfarm_bitsliced_encrypt_rounds(const uint32_t *round_keys, unsigned rounds, uint8_t *output,
                                     const uint8_t *input, size_t blocks) {
    encrypt_blocks(round_keys, rounds, output, input, blocks);
}

DEFINE_AES(128, 10, )
DEFINE_AES(192, 12, )
DEFINE_AES(256, 14, )
