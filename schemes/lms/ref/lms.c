#include "lms.h"

#include <stdbool.h>
#include <string.h>

#include "big_endian.h"

enum { D_PBLC = 0x8080, D_MESG = 0x8181, D_LEAF = 0x8282, D_INTR = 0x8383 };

/* Every hash begins with I, a leaf or a node, and a chain or a domain. */
enum { PREFIX_BYTES = IDENTIFIER_BYTES + 4 + 2 };

static void set_prefix(uint8_t *prefix, const uint8_t *identifier, uint32_t number,
                       unsigned domain) {
    memcpy(prefix, identifier, IDENTIFIER_BYTES);
    store_number(prefix + IDENTIFIER_BYTES, 4, number);
    store_number(prefix + IDENTIFIER_BYTES + 4, 2, domain);
}

static void start(hash_stream *stream, const uint8_t *identifier, uint32_t number,
                  unsigned domain) {
    uint8_t prefix[PREFIX_BYTES];
    set_prefix(prefix, identifier, number, domain);
    hash_start(stream);
    hash_add(stream, prefix, sizeof prefix);
}

void lms_message_digits(uint8_t digits[DIGITS_BYTES], const uint8_t *identifier,
                        const uint8_t *signature, const uint8_t *message, size_t length,
                        unsigned width) {
    hash_stream stream;
    start(&stream, identifier, (uint32_t)load_number(signature + SIGNATURE_LEAF, 4), D_MESG);
    hash_add(&stream, signature + SIGNATURE_RANDOMISER, HASH_BYTES);
    hash_add(&stream, message, length);
    hash_finish(digits, &stream);

    /* Algorithm 2. */
    unsigned checksum = 0;
    for (unsigned i = 0; i * width < 8 * HASH_BYTES; i++) {
        checksum += (1u << width) - 1 - lms_digit(digits, i, width);
    }
    store_number(digits + HASH_BYTES, 2, checksum << (16 - CHECKSUM_DIGITS(width) * width));
}

void lms_chain(uint8_t value[HASH_BYTES], const uint8_t *identifier, uint32_t leaf, unsigned chain,
               unsigned first, unsigned end) {
    uint8_t input[PREFIX_BYTES + 1 + HASH_BYTES], *current = input + PREFIX_BYTES + 1;
    set_prefix(input, identifier, leaf, chain);
    memcpy(current, value, HASH_BYTES);
    for (unsigned step = first; step < end; step++) {
        input[PREFIX_BYTES] = (uint8_t)step;
        hash(current, input, sizeof input);
    }
    memcpy(value, current, HASH_BYTES);
}

void lms_start_leaf(hash_stream *ends, const uint8_t *identifier, uint32_t leaf) {
    start(ends, identifier, leaf, D_PBLC);
}

void lms_finish_leaf(uint8_t node[HASH_BYTES], hash_stream *ends, const uint8_t *identifier,
                     uint32_t number) {
    uint8_t input[PREFIX_BYTES + HASH_BYTES];
    set_prefix(input, identifier, number, D_LEAF);
    hash_finish(input + PREFIX_BYTES, ends);
    hash(node, input, sizeof input);
}

void lms_parent(uint8_t node[HASH_BYTES], const uint8_t *identifier, uint32_t number,
                const uint8_t *left, const uint8_t *right) {
    uint8_t input[PREFIX_BYTES + 2 * HASH_BYTES];
    set_prefix(input, identifier, number, D_INTR);
    memcpy(input + PREFIX_BYTES, left, HASH_BYTES);
    memcpy(input + PREFIX_BYTES + HASH_BYTES, right, HASH_BYTES);
    hash(node, input, sizeof input);
}

void lms_candidate_root(uint8_t root[HASH_BYTES], struct level level, const uint8_t *identifier,
                        const uint8_t *signature, const uint8_t *message, size_t length) {
    const unsigned width = level.width;
    const uint32_t leaf = (uint32_t)load_number(signature + SIGNATURE_LEAF, 4);
    uint8_t digits[DIGITS_BYTES];
    lms_message_digits(digits, identifier, signature, message, length, width);

    hash_stream ends;
    lms_start_leaf(&ends, identifier, leaf);
    for (unsigned chain = 0; chain < CHAINS(width); chain++) {
        memcpy(root, signature + SIGNATURE_CHAINS + chain * HASH_BYTES, HASH_BYTES);
        lms_chain(root, identifier, leaf, chain, lms_digit(digits, chain, width),
                  (1u << width) - 1);
        hash_add(&ends, root, HASH_BYTES);
    }
    uint32_t number = (1u << level.height) + leaf;
    lms_finish_leaf(root, &ends, identifier, number);

    for (unsigned i = 0; i < level.height; i++, number /= 2) {
        const uint8_t *sibling = signature + SIGNATURE_PATH(width) + i * HASH_BYTES;
        const bool is_right = number % 2;
        lms_parent(root, identifier, number / 2, is_right ? sibling : root,
                   is_right ? root : sibling);
    }
}
