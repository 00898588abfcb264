/* The hashes of one XMSS tree (RFC 8391, sections 3 and 4.1). */
#ifndef XMSS_H
#define XMSS_H

#include "hash_stream.h"

/* Which tree a hash belongs to. `seed` is the public key's SEED. */
struct tree {
    const uint8_t *seed;
    uint32_t layer;
    uint64_t number;
};

/* H_msg, of the index and the randomiser with which a signature begins. */
void xmss_message_digest(uint8_t digest[HASH_BYTES], const uint8_t *signature, const uint8_t *root,
                         const uint8_t *message, size_t length);

/* Writes the randomiser after the index. */
void xmss_randomise(uint8_t *signature, const uint8_t *prf_key);

/* Algorithm 5: the chains' values that sign a digest. With a null digest, their ends. */
void xmss_sign_once(uint8_t *chains, const struct tree *tree, uint32_t leaf,
                    const uint8_t *chain_seed, const uint8_t *digest);

/* Algorithm 8. It overwrites the ends. */
void xmss_leaf(uint8_t node[HASH_BYTES], const struct tree *tree, uint32_t leaf, uint8_t *ends);

/* `height` and `index` are the parent's. It may overlap a child. */
void xmss_parent(uint8_t node[HASH_BYTES], const struct tree *tree, unsigned height, uint32_t index,
                 const uint8_t *left, const uint8_t *right);

/* Algorithm 13: replaces the digest that a layer signs by the root that the layer leads to. */
void xmss_candidate_root(uint8_t node[HASH_BYTES], const struct tree *tree, uint32_t leaf,
                         const uint8_t *layer);

#endif
