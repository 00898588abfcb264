/* Key generation and signing for one small tree (RFC 8554, algorithms 1 and 3, and appendix A). */
#include <string.h>

#include "api.h"
#include "big_endian.h"
#include "crypto_declassify.h"
#include "lms.h"
#include "randombytes.h"

#if CAN_SIGN

enum { WIDTH = PQFARM_LMS_W, LAST_DIGIT = (1 << WIDTH) - 1 };

static void chain_value(uint8_t value[HASH_BYTES], const uint8_t *seeds, uint32_t leaf,
                        unsigned chain, unsigned steps) {
    /* A chain's start is the hash of SEED as step 255, which no chain has. */
    memcpy(value, seeds + IDENTIFIER_BYTES, HASH_BYTES);
    lms_chain(value, seeds, leaf, chain, 0xFF, 0x100);
    lms_chain(value, seeds, leaf, chain, 0, steps);
}

void tree_leaf(uint8_t node[HASH_BYTES], const uint8_t *seeds, uint32_t index) {
    hash_stream ends;
    lms_start_leaf(&ends, seeds, index);
    for (unsigned chain = 0; chain < CHAINS(WIDTH); chain++) {
        chain_value(node, seeds, index, chain, LAST_DIGIT);
        hash_add(&ends, node, HASH_BYTES);
    }
    lms_finish_leaf(node, &ends, seeds, (1u << TREE_HEIGHT) + index);
}

void tree_parent(uint8_t node[HASH_BYTES], const uint8_t *seeds, unsigned height, uint32_t index,
                 const uint8_t *left, const uint8_t *right) {
    lms_parent(node, seeds, (1u << (TREE_HEIGHT - height)) + index, left, right);
}

int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    if (randombytes(sk, SEEDS_BYTES) != 0) {
        return -1;
    }
    uint8_t *key = pk + COUNT_BYTES;
    store_number(pk, COUNT_BYTES, LAYERS);
    store_number(key + KEY_LMS_TYPE, 4, LMS_TYPE(TREE_HEIGHT));
    store_number(key + KEY_OTS_TYPE, 4, OTS_TYPE(WIDTH));
    crypto_declassify(sk, IDENTIFIER_BYTES);
    memcpy(key + KEY_IDENTIFIER, sk, IDENTIFIER_BYTES);
    tree_start(key + KEY_ROOT, sk + SEEDS_BYTES, sk);
    return 0;
}

int crypto_sign_signature(uint8_t *signature, size_t *signature_length, const uint8_t *message,
                          size_t length, uint8_t *sk) {
    uint8_t *inner = signature + COUNT_BYTES;
    uint32_t leaf;
    *signature_length = 0;
    if (randombytes(inner + SIGNATURE_RANDOMISER, HASH_BYTES) != 0 ||
        !tree_next(&leaf, inner + SIGNATURE_PATH(WIDTH), sk + SEEDS_BYTES, sk)) {
        return -1;
    }
    crypto_declassify(inner + SIGNATURE_RANDOMISER, HASH_BYTES);
    store_number(signature, COUNT_BYTES, LAYERS - 1);
    store_number(inner + SIGNATURE_LEAF, 4, leaf);
    store_number(inner + SIGNATURE_OTS_TYPE, 4, OTS_TYPE(WIDTH));
    store_number(inner + SIGNATURE_LMS_TYPE(WIDTH), 4, LMS_TYPE(TREE_HEIGHT));

    uint8_t digits[DIGITS_BYTES];
    lms_message_digits(digits, sk, inner, message, length, WIDTH);
    for (unsigned chain = 0; chain < CHAINS(WIDTH); chain++) {
        chain_value(inner + SIGNATURE_CHAINS + chain * HASH_BYTES, sk, leaf, chain,
                    lms_digit(digits, chain, WIDTH));
    }
    *signature_length = CRYPTO_BYTES;
    return 0;
}

#endif
