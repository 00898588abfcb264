/* The state of a Merkle tree whose leaves each sign once.
 *
 * The tree is cut at half its height. The state is the next leaf's index, the nodes on the cut, and
 * the leaves of the one subtree that is in use. So a leaf is computed twice in a key's life. */
#ifndef SIGNING_TREE_H
#define SIGNING_TREE_H

#include <stdbool.h>
#include <stdint.h>

#include "params.h"

#define CAN_SIGN (LAYERS == 1 && TREE_HEIGHT <= 10)

#define LOWER_HEIGHT (TREE_HEIGHT / 2)
#define UPPER_HEIGHT (TREE_HEIGHT - LOWER_HEIGHT)
#define TREE_STATE_BYTES (4 + HASH_BYTES * ((1 << UPPER_HEIGHT) + (1 << LOWER_HEIGHT)))

/* The scheme supplies these two. Leaves are at height 0, and `index` counts from the left. */
void tree_leaf(uint8_t node[HASH_BYTES], const uint8_t *seeds, uint32_t index);
void tree_parent(uint8_t node[HASH_BYTES], const uint8_t *seeds, unsigned height, uint32_t index,
                 const uint8_t *left, const uint8_t *right);

void tree_start(uint8_t root[HASH_BYTES], uint8_t *state, const uint8_t *seeds);

/* Spends the next leaf, and gives its index and its authentication path. False if none is left. */
bool tree_next(uint32_t *index, uint8_t *path, uint8_t *state, const uint8_t *seeds);

#endif
