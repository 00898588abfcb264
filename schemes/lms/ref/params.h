/* LMS within HSS (RFC 8554), for the hash functions of SP 800-208.
 *
 *   PQFARM_HASH_IS_SHAKE, PQFARM_HASH_BYTES   the hash function, and n
 *   PQFARM_LMS_H, PQFARM_LMS_W                the top tree's height and Winternitz width
 *   PQFARM_HSS_LEVELS                         1 unless it is given
 *   PQFARM_HSS_LOWER_H, PQFARM_HSS_LOWER_W    those of every other level */
#ifndef LMS_PARAMS_H
#define LMS_PARAMS_H

#ifndef PQFARM_HSS_LEVELS
#define PQFARM_HSS_LEVELS 1
#define PQFARM_HSS_LOWER_H PQFARM_LMS_H
#define PQFARM_HSS_LOWER_W PQFARM_LMS_W
#endif

#define SCHEME_NAME "LMS"
#define HASH_BYTES PQFARM_HASH_BYTES
#define LAYERS PQFARM_HSS_LEVELS
#define TREE_HEIGHT PQFARM_LMS_H
#define IDENTIFIER_BYTES 16

/* Appendix B: u, v and p. The checksum of 256 digits of one bit needs nine bits. */
#define MESSAGE_DIGITS(w) (8 * HASH_BYTES / (w))
#define CHECKSUM_DIGITS(w) ((w) == 1 ? 8 + (HASH_BYTES == 32) : (w) == 2 ? 5 : (w) == 4 ? 3 : 2)
#define CHAINS(w) (MESSAGE_DIGITS(w) + CHECKSUM_DIGITS(w))

/* The numbers run through SHA-256, SHA-256/192, SHAKE256 and SHAKE256/192, in that order. */
#define HASH_NUMBER (2 * PQFARM_HASH_IS_SHAKE + (HASH_BYTES == 24))
#define OTS_TYPE(w) (4u * HASH_NUMBER + ((w) == 8 ? 4u : (w) == 4 ? 3u : (w)))
#define LMS_TYPE(h) (5u * HASH_NUMBER + 4u + (h) / 5u)

/* Section 5.3: the two types, the identifier I, and the root. */
#define KEY_LMS_TYPE 0
#define KEY_OTS_TYPE 4
#define KEY_IDENTIFIER 8
#define KEY_ROOT (KEY_IDENTIFIER + IDENTIFIER_BYTES)
#define LMS_KEY_BYTES (KEY_ROOT + HASH_BYTES)

/* Section 5.4: q, the one-time type, the randomiser C, the chains, the LMS type, and the path. */
#define SIGNATURE_LEAF 0
#define SIGNATURE_OTS_TYPE 4
#define SIGNATURE_RANDOMISER 8
#define SIGNATURE_CHAINS (SIGNATURE_RANDOMISER + HASH_BYTES)
#define SIGNATURE_LMS_TYPE(w) (SIGNATURE_CHAINS + CHAINS(w) * HASH_BYTES)
#define SIGNATURE_PATH(w) (SIGNATURE_LMS_TYPE(w) + 4)
#define LMS_SIGNATURE_BYTES(h, w) (SIGNATURE_PATH(w) + (h) * HASH_BYTES)

/* Section 6: a count of levels comes first, and each level but the last signs the next one's key.
 */
#define COUNT_BYTES 4
#define PUBLIC_KEY_BYTES (COUNT_BYTES + LMS_KEY_BYTES)
#define LOWER_LEVEL_BYTES                                                                          \
    (LMS_KEY_BYTES + LMS_SIGNATURE_BYTES(PQFARM_HSS_LOWER_H, PQFARM_HSS_LOWER_W))
#define SIGNATURE_BYTES                                                                            \
    (COUNT_BYTES + LMS_SIGNATURE_BYTES(PQFARM_LMS_H, PQFARM_LMS_W) +                               \
     (LAYERS - 1) * LOWER_LEVEL_BYTES)

/* A secret key begins with I and appendix A's SEED. */
#define SEEDS_BYTES (IDENTIFIER_BYTES + HASH_BYTES)

#endif
