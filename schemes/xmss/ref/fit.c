/* The message's digest depends on the root, so the last layer signs with a real one-time key. In
 * the layers above it, any bytes are a signature under the root that they lead to. */
#include <string.h>

#include "api.h"
#include "big_endian.h"
#include "xmss.h"

#ifdef PQFARM_CRAFTING

enum flaw { WRONG_ROOT };

void fit(uint8_t *pk, uint8_t *signature, const uint8_t *message, size_t length, int flaw,
         unsigned position) {
    uint8_t chain_seed[HASH_BYTES], node[HASH_BYTES] = {0};
    uint8_t *const last_layer = signature + SIGNATURE_LAYERS;
    draw_bytes(chain_seed, sizeof chain_seed);
    draw_bytes(signature, CRYPTO_BYTES);
    draw_bytes(pk + KEY_SEED, HASH_BYTES);
    store_number(pk, KEY_ROOT, PQFARM_XMSS_OID);

    uint64_t index = 0;
    for (unsigned layer = 0; layer < LAYERS; layer++) {
        index = index << TREE_HEIGHT | draw_leaf(TREE_HEIGHT);
    }
    store_number(signature, INDEX_BYTES, index);
    const uint32_t last_leaf = (1u << TREE_HEIGHT) - 1, leaf = index & last_leaf;
    const struct tree last_tree = {pk + KEY_SEED, 0, index >> TREE_HEIGHT};

    /* Whatever digest the one-time key signs, the root is the same. */
    xmss_sign_once(last_layer, &last_tree, leaf, chain_seed, node);
    for (struct tree tree = {pk + KEY_SEED, 0, index}; tree.layer < LAYERS; tree.layer++) {
        const uint32_t here = tree.number & last_leaf;
        tree.number >>= TREE_HEIGHT;
        xmss_candidate_root(node, &tree, here, last_layer + tree.layer * LAYER_BYTES);
    }
    if (flaw == WRONG_ROOT) {
        node[position * (HASH_BYTES - 1) / 2] ^= 1;
    }
    memcpy(pk + KEY_ROOT, node, HASH_BYTES);
    xmss_message_digest(node, signature, pk + KEY_ROOT, message, length);
    xmss_sign_once(last_layer, &last_tree, leaf, chain_seed, node);
}

#endif
