/* Key generation and signing for one small tree (RFC 8391, algorithms 10 and 12). */
#include <string.h>

#include "api.h"
#include "big_endian.h"
#include "crypto_declassify.h"
#include "randombytes.h"
#include "xmss.h"

#if CAN_SIGN

static struct tree only_tree(const uint8_t *seeds) {
    return (struct tree){seeds + SECRET_PUBLIC_SEED, 0, 0};
}

void tree_leaf(uint8_t node[HASH_BYTES], const uint8_t *seeds, uint32_t index) {
    const struct tree tree = only_tree(seeds);
    uint8_t ends[CHAINS * HASH_BYTES];
    xmss_sign_once(ends, &tree, index, seeds + SECRET_CHAIN_SEED, NULL);
    xmss_leaf(node, &tree, index, ends);
}

void tree_parent(uint8_t node[HASH_BYTES], const uint8_t *seeds, unsigned height, uint32_t index,
                 const uint8_t *left, const uint8_t *right) {
    const struct tree tree = only_tree(seeds);
    xmss_parent(node, &tree, height, index, left, right);
}

int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    if (randombytes(sk, SECRET_ROOT) != 0) {
        return -1;
    }
    tree_start(sk + SECRET_ROOT, sk + SEEDS_BYTES, sk);
    store_number(pk, KEY_ROOT, PQFARM_XMSS_OID);
    memcpy(pk + KEY_ROOT, sk + SECRET_ROOT, HASH_BYTES);
    memcpy(pk + KEY_SEED, sk + SECRET_PUBLIC_SEED, HASH_BYTES);
    return 0;
}

int crypto_sign_signature(uint8_t *signature, size_t *signature_length, const uint8_t *message,
                          size_t length, uint8_t *sk) {
    uint8_t *layer = signature + SIGNATURE_LAYERS, digest[HASH_BYTES];
    uint32_t leaf;
    *signature_length = 0;
    if (!tree_next(&leaf, layer + LAYER_PATH, sk + SEEDS_BYTES, sk)) {
        return -1;
    }
    store_number(signature, INDEX_BYTES, leaf);
    xmss_randomise(signature, sk + SECRET_PRF_KEY);
    xmss_message_digest(digest, signature, sk + SECRET_ROOT, message, length);
    crypto_declassify(digest, sizeof digest);
    const struct tree tree = only_tree(sk);
    xmss_sign_once(layer, &tree, leaf, sk + SECRET_CHAIN_SEED, digest);
    *signature_length = CRYPTO_BYTES;
    return 0;
}

#endif
