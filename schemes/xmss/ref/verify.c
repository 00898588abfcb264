/* RFC 8391, algorithms 14 and 17, for the one parameter set that was compiled. */
#include <string.h>

#include "api.h"
#include "big_endian.h"
#include "xmss.h"

int crypto_sign_verify(const uint8_t *signature, size_t signature_length, const uint8_t *message,
                       size_t length, const uint8_t *pk) {
    if (signature_length != CRYPTO_BYTES || load_number(pk, KEY_ROOT) != PQFARM_XMSS_OID ||
        load_number(signature, INDEX_BYTES) >> PQFARM_XMSS_H) {
        return -1;
    }
    uint8_t node[HASH_BYTES];
    xmss_message_digest(node, signature, pk + KEY_ROOT, message, length);
    struct tree tree = {pk + KEY_SEED, 0, load_number(signature, INDEX_BYTES)};
    for (; tree.layer < LAYERS; tree.layer++) {
        const uint32_t leaf = tree.number & ((1u << TREE_HEIGHT) - 1);
        tree.number >>= TREE_HEIGHT;
        xmss_candidate_root(node, &tree, leaf,
                            signature + SIGNATURE_LAYERS + tree.layer * LAYER_BYTES);
    }
    return memcmp(node, pk + KEY_ROOT, HASH_BYTES) == 0 ? 0 : -1;
}
