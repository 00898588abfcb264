/* The hashes of one LMS tree (RFC 8554, sections 4 and 5). `identifier` is the tree's I. */
#ifndef LMS_H
#define LMS_H

#include "hash_stream.h"

/* A digest of the message, and then its checksum. */
enum { DIGITS_BYTES = HASH_BYTES + 2 };

struct level {
    unsigned height, width;
};

static inline struct level lms_level(unsigned from_top) {
    return from_top == 0 ? (struct level){PQFARM_LMS_H, PQFARM_LMS_W}
                         : (struct level){PQFARM_HSS_LOWER_H, PQFARM_HSS_LOWER_W};
}

/* Section 3.1.3: coef. */
static inline unsigned lms_digit(const uint8_t *digits, unsigned place, unsigned width) {
    const unsigned bit = place * width;
    return (unsigned)digits[bit / 8] >> (8 - width - bit % 8) & ((1u << width) - 1);
}

void lms_message_digits(uint8_t digits[DIGITS_BYTES], const uint8_t *identifier,
                        const uint8_t *signature, const uint8_t *message, size_t length,
                        unsigned width);

/* Takes `value` along a chain, through the steps from `first` up to, but without, `end`. */
void lms_chain(uint8_t value[HASH_BYTES], const uint8_t *identifier, uint32_t leaf, unsigned chain,
               unsigned first, unsigned end);

/* A leaf is the hash of the ends of its chains, which the caller adds between these two. */
void lms_start_leaf(hash_stream *ends, const uint8_t *identifier, uint32_t leaf);
void lms_finish_leaf(uint8_t node[HASH_BYTES], hash_stream *ends, const uint8_t *identifier,
                     uint32_t number);

/* The root has the number 1, and node r has the children 2r and 2r + 1. */
void lms_parent(uint8_t node[HASH_BYTES], const uint8_t *identifier, uint32_t number,
                const uint8_t *left, const uint8_t *right);

/* Algorithms 4b and 6a, without their checks: the root that a signature leads to. */
void lms_candidate_root(uint8_t root[HASH_BYTES], struct level level, const uint8_t *identifier,
                        const uint8_t *signature, const uint8_t *message, size_t length);

#endif
