/* XMSS and XMSS^MT (RFC 8391), for the hash functions of SP 800-208.
 *
 *   PQFARM_HASH_IS_SHAKE, PQFARM_HASH_BYTES   the hash function, and n
 *   PQFARM_XMSS_H, PQFARM_XMSS_D              the whole height, and the number of layers
 *   PQFARM_XMSS_OID                           the number with which a public key begins */
#ifndef XMSS_PARAMS_H
#define XMSS_PARAMS_H

#define HASH_BYTES PQFARM_HASH_BYTES
#define LAYERS PQFARM_XMSS_D
#define TREE_HEIGHT (PQFARM_XMSS_H / LAYERS)

#if LAYERS == 1
#define SCHEME_NAME "XMSS"
#define INDEX_BYTES 4
#else
#define SCHEME_NAME "XMSS^MT"
#define INDEX_BYTES ((PQFARM_XMSS_H + 7) / 8)
#endif

/* Section 3.1.1, with w = 16. */
#define LAST_DIGIT 15
#define MESSAGE_DIGITS (2 * HASH_BYTES)
#define CHAINS (MESSAGE_DIGITS + 3)

/* Section 4.1.7. */
#define KEY_ROOT 4
#define KEY_SEED (KEY_ROOT + HASH_BYTES)
#define PUBLIC_KEY_BYTES (KEY_SEED + HASH_BYTES)

/* Section 4.2.3: the index, the randomiser r, and for each layer its chains and then its path. */
#define SIGNATURE_LAYERS (INDEX_BYTES + HASH_BYTES)
#define LAYER_PATH (CHAINS * HASH_BYTES)
#define LAYER_BYTES (LAYER_PATH + TREE_HEIGHT * HASH_BYTES)
#define SIGNATURE_BYTES (SIGNATURE_LAYERS + LAYERS * LAYER_BYTES)

/* A secret key begins with S_XMSS, SK_PRF, SEED and the root. */
#define SECRET_CHAIN_SEED 0
#define SECRET_PRF_KEY HASH_BYTES
#define SECRET_PUBLIC_SEED (2 * HASH_BYTES)
#define SECRET_ROOT (3 * HASH_BYTES)
#define SEEDS_BYTES (4 * HASH_BYTES)

#endif
