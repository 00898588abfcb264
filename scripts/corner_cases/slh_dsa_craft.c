/* The edges of FIPS 205.
 *
 * A verifier cannot tell a made-up FORS or XMSS signature from a true one: each just leads to some
 * root. So only the top layer is signed here. The rest is a pattern, which is short to store, and
 * whose nodes can be varied at the cost of one hash until a root has the wanted digits. */
#include <limits.h>
#include <stdio.h>

#include "api.h"
#include "cases.h"
#include "fors.h"
#include "fors_index.h"
#include "little_endian.h"
#include "merkle.h"
#include "wots.h"

enum { N = SLHDSA_N, TOP = SLHDSA_D - 1, LEAVES = 1 << SLHDSA_H_PRIME, TRIES = 1 << 20 };

static const uint8_t message[] = {'e', 'd', 'g', 'e'};
static uint8_t pk[SLHDSA_PK_BYTES], sk[SLHDSA_SK_BYTES], sm[CRYPTO_BYTES + sizeof message];
static uint8_t top_leaves[LEAVES][N];
static hasher keyed;

/* What the digest chose. Signing stops there, having written R. */
static position chosen;
static uint8_t md[SLHDSA_MD_BYTES];
static bool is_signing;

__typeof__(slhdsa_fors_sign) __wrap_slhdsa_fors_sign;
__typeof__(slhdsa_fors_recover) __wrap_slhdsa_fors_recover, __real_slhdsa_fors_recover;
__typeof__(slhdsa_hypertree_sign) __wrap_slhdsa_hypertree_sign;

void __wrap_slhdsa_fors_sign(uint8_t signature[SLHDSA_FORS_BYTES], const hasher *h, position at,
                             const uint8_t digest[SLHDSA_MD_BYTES]) {
    (void)signature, (void)h;
    chosen = at;
    memcpy(md, digest, sizeof md);
}

void __wrap_slhdsa_fors_recover(uint8_t key[N], const hasher *h, position at,
                                const uint8_t digest[SLHDSA_MD_BYTES],
                                const uint8_t signature[SLHDSA_FORS_BYTES]) {
    if (!is_signing) {
        __real_slhdsa_fors_recover(key, h, at, digest, signature);
    }
}

void __wrap_slhdsa_hypertree_sign(uint8_t *signature, const hasher *h, position at,
                                  uint8_t node[N]) {
    (void)signature, (void)h, (void)at, (void)node;
}

static void choose_by(uint32_t seed) {
    size_t length;
    use_seed(seed);
    is_signing = true;
    crypto_sign(sm, &length, message, sizeof message, sk);
    is_signing = false;
}

static void copy_top_leaf(uint8_t leaf[N], const merkle_tree *tree, uint32_t index) {
    (void)tree;
    memcpy(leaf, top_leaves[index], N);
}

static merkle_tree tree_in(unsigned layer, uint64_t index) {
    merkle_tree tree = {.hasher = &keyed, .height = SLHDSA_H_PRIME, .make_leaf = copy_top_leaf};
    SET_FIELD(tree.address.layer, layer);
    SET_FIELD(tree.address.tree, index);
    SET_FIELD(tree.address.type, TREE);
    return tree;
}

static address key_pair_of(const merkle_tree *tree, uint32_t leaf) {
    address pair = tree->address;
    SET_FIELD(pair.key_pair, leaf);
    return pair;
}

/* Algorithm 7, lines 3 to 5. */
static unsigned checksum(const uint8_t node[N]) {
    unsigned sum = 0;
    for (unsigned i = 0; i < N; i++) {
        sum += 30u - (node[i] >> 4) - (node[i] & 15u);
    }
    return sum;
}

/* Scores a root, which WOTS+ signs in the layer above. The search ends on a score of ENOUGH. */
typedef int aim(const uint8_t root[N], unsigned layer);
enum { ENOUGH = INT_MAX, TOO_LITTLE = -1 };

/* Algorithm 11, varying the last node of the path for the root with the best score. */
static void climb(uint8_t node[N], unsigned layer, position at, uint8_t *signature, aim *score) {
    merkle_tree tree = tree_in(layer, at.tree);
    address pair = key_pair_of(&tree, at.leaf), of_root = tree.address;
    slhdsa_wots_recover(node, &keyed, &pair, signature);
    tree.height--;
    slhdsa_merkle_climb(node, &tree, at.leaf, signature + SLHDSA_WOTS_BYTES);

    uint8_t children[2][N], root[N], *last = signature + SLHDSA_XMSS_BYTES - N;
    unsigned side = at.leaf >> tree.height;
    memcpy(children[side], node, N);
    memcpy(children[!side], last, N);
    SET_FIELD(of_root.height, SLHDSA_H_PRIME);
    int best = INT_MIN;
    for (uint32_t tried = 0; best != ENOUGH && (tried < TRIES || best <= TOO_LITTLE); tried++) {
        slhdsa_hash(root, &keyed, &of_root, (uint8_t *)children, 2);
        int now = score ? score(root, layer) : ENOUGH;
        if (now > best) {
            best = now;
            memcpy(node, root, N);
            memcpy(last, children[!side], N);
        }
        pqfarm_put32(children[!side], tried);
    }
}

static unsigned checksums[TOP];

/* Completes the signature that has its R and its pattern. */
static void finish(aim *score) {
    uint8_t node[N], *part = sm + N + SLHDSA_FORS_BYTES;
    position at = chosen;
    slhdsa_fors_recover(node, &keyed, at, md, sm + N);
    for (unsigned layer = 0; layer < TOP; layer++, part += SLHDSA_XMSS_BYTES) {
        climb(node, layer, at, part, score);
        checksums[layer] = checksum(node);
        at = (position){at.tree >> SLHDSA_H_PRIME, (uint32_t)(at.tree % LEAVES)};
    }
    merkle_tree top = tree_in(TOP, 0);
    address pair = key_pair_of(&top, at.leaf);
    slhdsa_wots_sign(part, &keyed, &pair, node);
    slhdsa_merkle_path(part + SLHDSA_WOTS_BYTES, &top, at.leaf);
}

static void make_signature(uint32_t seed, aim *score) {
    /* The period is prime to n, so that neighbouring nodes differ. */
    for (size_t i = 0; i < CRYPTO_BYTES; i++) {
        sm[i] = (uint8_t)(0x35 * (i % 5 + 1));
    }
    choose_by(seed);
    finish(score);
}

static void print_signature(const uint8_t *key, bool is_valid) {
    uint8_t opened[sizeof sm];
    size_t length;
    require((crypto_sign_open(opened, &length, sm, sizeof sm, key) == 0) == is_valid,
            "a signature");
    print_field("pk", key, sizeof pk);
    print_field("sm", sm, sizeof sm);
    if (!is_valid) {
        print_invalid();
    }
}

static int at_extremes(const uint8_t root[N], unsigned layer) {
    int sum = (int)checksum(root);
    /* At n = 24, one root in some millions has a checksum whose first digit is 2. */
    return layer == 0 ? 15 * SLHDSA_LEN1 - sum : layer == 1 ? sum - (N == 24 ? 512 : 0) : ENOUGH;
}

enum { CARRY = N == 32 ? 512 : 256 };

static int beside_carry(const uint8_t root[N], unsigned layer) {
    return layer > 1 || checksum(root) == CARRY - 1 + layer ? ENOUGH : TOO_LITTLE;
}

static int with_runs(const uint8_t root[N], unsigned layer) {
    const uint8_t *end = layer & 2 ? root + N - 2 : root, run = layer & 1 ? 0xFF : 0;
    return layer > 3 || (end[0] == run && end[1] == run) ? ENOUGH : TOO_LITTLE;
}

/* Algorithms 5, 7 and 8. */
static void craft_digits(void) {
    make_signature(0, at_extremes);
    print_signature(pk, true);
    print_case("verify", false, "a valid signature with WOTS+ checksums as far apart as %u and %u",
               checksums[0], checksums[1]);
    make_signature(1, beside_carry);
    print_signature(pk, true);
    print_case("verify", false, "a valid signature with WOTS+ checksums of %u and %u", CARRY - 1,
               CARRY);

    choose_by(2);
    memset(sm + N, 0, SLHDSA_FORS_BYTES);
    memset(sm + N + SLHDSA_FORS_BYTES, 0xFF, TOP * SLHDSA_XMSS_BYTES);
    finish(with_runs);
    print_signature(pk, true);
    print_case("verify", false,
               "a valid signature with nodes of all zeros and all ones, whose WOTS+ digits begin "
               "and end with four of 0 and four of 15");
}

/* Algorithm 13, line 14. The digest covers the root, so no altered signature comes this near. */
static void craft_wrong_root(unsigned byte, uint8_t mask, const char *words) {
    uint8_t *own_pk = sk + sizeof sk - sizeof pk;
    own_pk[N + byte] ^= mask;
    make_signature(0, NULL);
    print_signature(own_pk, false);
    print_case("verify", false, "a signature that leads to the key's root but for its %s", words);
    own_pk[N + byte] ^= mask;
}

enum { FIRST_OF_FORS, LAST_OF_FORS, LOW_ZEROS, LOW_ONES, HIGH_ZEROS, HIGH_ONES, CHOICES };

static const char *const choices[CHOICES] = {
    "the first leaf of the first FORS tree",
    "the last leaf of the last FORS tree",
    "the first leaf of an XMSS tree, whose number in the hypertree ends with %u zero bits",
    "the last leaf of an XMSS tree, whose number in the hypertree ends with %u one bits",
    "a tree whose index begins with %u zero bits",
    "a tree whose index begins with %u one bits",
};

/* Algorithm 19, lines 6 to 10: the seed whose digest goes furthest to each edge. */
static void search_digests(uint32_t seeds[CHOICES], int best[CHOICES]) {
    for (uint32_t seed = 0; seed < TRIES; seed++) {
        choose_by(seed);
        uint64_t low = chosen.tree << SLHDSA_H_PRIME | chosen.leaf;
        uint64_t high = chosen.tree << (64 - SLHDSA_TREE_BITS);
        const int scores[CHOICES] = {
            [FIRST_OF_FORS] = fors_index(md, 0) == 0,
            [LAST_OF_FORS] = fors_index(md, SLHDSA_K - 1) == (1 << SLHDSA_A) - 1,
            [LOW_ZEROS] = __builtin_ctzll(low),
            [LOW_ONES] = __builtin_ctzll(~low),
            [HIGH_ZEROS] = __builtin_clzll(high),
            [HIGH_ONES] = __builtin_clzll(~high),
        };
        for (unsigned i = 0; i < CHOICES; i++) {
            if (scores[i] > best[i]) {
                best[i] = scores[i], seeds[i] = seed;
            }
        }
    }
}

void craft_cases(void) {
    crypto_sign_keypair(pk, sk);
    slhdsa_hasher_start(&keyed, pk, sk);
    merkle_tree top = tree_in(TOP, 0);
    for (uint32_t leaf = 0; leaf < LEAVES; leaf++) {
        address pair = key_pair_of(&top, leaf);
        slhdsa_wots_key(top_leaves[leaf], &keyed, &pair);
    }
    craft_wrong_root(N - 1, 0x01, "last bit");
    craft_wrong_root(0, 0x80, "first bit");
    craft_digits();

    uint32_t seeds[CHOICES];
    int best[CHOICES] = {0};
    char words[CHOICES][100];
    search_digests(seeds, best);
    for (unsigned i = 0; i < CHOICES; i++) {
        snprintf(words[i], sizeof words[i], choices[i], best[i]);
        require(best[i] >= (i < LOW_ZEROS ? 1 : SLHDSA_H_PRIME), words[i]);
        make_signature(seeds[i], NULL);
        print_signature(pk, true);
        print_case("verify", false, "a valid signature that uses %s", words[i]);
    }
    /* Last, as one of them may take the rest of a job's budget. */
    for (unsigned i = 0; i < CHOICES; i++) {
        use_seed(seeds[i]);
        print_field("sk", sk, sizeof sk);
        print_field("msg", message, sizeof message);
        print_case("sign", false, "a message whose digest chooses %s", words[i]);
    }
}
