#include "signing_tree.h"

#include <string.h>

#include "big_endian.h"

#if CAN_SIGN

enum { SUBTREES = 1 << UPPER_HEIGHT, SUBTREE_LEAVES = 1 << LOWER_HEIGHT };
enum { CUT = 4, LEAVES = CUT + SUBTREES * HASH_BYTES };

/* Hashes the row of 2^levels nodes that lies at `height`, around `leaf`, up to one. Writes the
 * siblings of that leaf's ancestors to their places in `path`, unless it is null. */
static void climb(uint8_t top[HASH_BYTES], uint8_t *path, const uint8_t *row, unsigned height,
                  unsigned levels, uint32_t leaf, const uint8_t *seeds) {
    uint8_t parents[SUBTREES / 2 * HASH_BYTES];
    for (uint32_t count = 1u << levels; count > 1; count /= 2, height++, row = parents) {
        const uint32_t place = (leaf >> height) & (count - 1), first = (leaf >> height) - place;
        if (path) {
            memcpy(path + height * HASH_BYTES, row + (place ^ 1) * HASH_BYTES, HASH_BYTES);
        }
        for (uint32_t i = 0; i < count; i += 2) {
            tree_parent(parents + i / 2 * HASH_BYTES, seeds, height + 1, (first + i) / 2,
                        row + i * HASH_BYTES, row + (i + 1) * HASH_BYTES);
        }
    }
    memcpy(top, parents, HASH_BYTES);
}

static void compute_leaves(uint8_t *state, const uint8_t *seeds, uint32_t first) {
    for (uint32_t i = 0; i < SUBTREE_LEAVES; i++) {
        tree_leaf(state + LEAVES + i * HASH_BYTES, seeds, first + i);
    }
}

void tree_start(uint8_t root[HASH_BYTES], uint8_t *state, const uint8_t *seeds) {
    store_number(state, CUT, 0);
    /* From right to left, so that the first subtree's leaves are those that stay. */
    for (uint32_t subtree = SUBTREES; subtree-- > 0;) {
        const uint32_t first = subtree * SUBTREE_LEAVES;
        compute_leaves(state, seeds, first);
        climb(state + CUT + subtree * HASH_BYTES, NULL, state + LEAVES, 0, LOWER_HEIGHT, first,
              seeds);
    }
    climb(root, NULL, state + CUT, LOWER_HEIGHT, UPPER_HEIGHT, 0, seeds);
}

bool tree_next(uint32_t *index, uint8_t *path, uint8_t *state, const uint8_t *seeds) {
    const uint32_t leaf = (uint32_t)load_number(state, CUT);
    if (leaf >> TREE_HEIGHT) {
        return false;
    }
    store_number(state, CUT, leaf + 1);
    if (leaf > 0 && leaf % SUBTREE_LEAVES == 0) {
        compute_leaves(state, seeds, leaf);
    }
    uint8_t top[HASH_BYTES];
    climb(top, path, state + LEAVES, 0, LOWER_HEIGHT, leaf, seeds);
    climb(top, path, state + CUT, LOWER_HEIGHT, UPPER_HEIGHT, leaf, seeds);
    *index = leaf;
    return true;
}

#endif
