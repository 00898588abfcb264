#include "xmss.h"

#include <stdbool.h>
#include <string.h>

#include "big_endian.h"

/* SP 800-208, section 5. Each function begins with its number, in n bytes or, if n is 24, in 4. */
enum function { F, H, H_MSG, PRF, PRF_KEYGEN };
enum { PAD_BYTES = HASH_BYTES == 24 ? 4 : HASH_BYTES, ADDRESS_BYTES = 32 };

/* Section 2.5. In a chain, `row` is the chain and `place` the step. In a tree they are the height
 * of the children and the index of the parent. */
enum address_type { OF_A_CHAIN, OF_AN_L_TREE, OF_THE_MAIN_TREE };
struct address {
    const struct tree *tree;
    enum address_type type;
    uint32_t leaf, row, place;
};

static void store_address(uint8_t bytes[ADDRESS_BYTES], const struct address *address,
                          uint32_t key_and_mask) {
    const uint32_t words[] = {address->type, address->leaf, address->row, address->place,
                              key_and_mask};
    store_number(bytes, 4, address->tree->layer);
    store_number(bytes + 4, 8, address->tree->number);
    for (unsigned i = 0; i < sizeof words / sizeof *words; i++) {
        store_number(bytes + 12 + 4 * i, 4, words[i]);
    }
}

/* F of one input or H of two, under the key and the masks that PRF gives for this address. */
static void masked_hash(uint8_t output[HASH_BYTES], const struct address *address,
                        const uint8_t *left, const uint8_t *right) {
    const uint8_t *inputs[] = {left, right};
    const unsigned count = right ? 2 : 1;
    uint8_t prf[PAD_BYTES + HASH_BYTES + ADDRESS_BYTES], whole[PAD_BYTES + 3 * HASH_BYTES];
    store_number(prf, PAD_BYTES, PRF);
    memcpy(prf + PAD_BYTES, address->tree->seed, HASH_BYTES);
    store_address(prf + PAD_BYTES + HASH_BYTES, address, 0);
    store_number(whole, PAD_BYTES, right ? H : F);
    hash(whole + PAD_BYTES, prf, sizeof prf);
    for (unsigned i = 1; i <= count; i++) {
        uint8_t *masked = whole + PAD_BYTES + i * HASH_BYTES;
        prf[sizeof prf - 1] = (uint8_t)i;
        hash(masked, prf, sizeof prf);
        for (unsigned j = 0; j < HASH_BYTES; j++) {
            masked[j] ^= inputs[i - 1][j];
        }
    }
    hash(output, whole, PAD_BYTES + (1 + count) * HASH_BYTES);
}

/* Algorithm 2. */
static void advance(uint8_t value[HASH_BYTES], const struct tree *tree, uint32_t leaf,
                    uint32_t chain, uint32_t first, uint32_t end) {
    struct address address = {tree, OF_A_CHAIN, leaf, chain, first};
    for (; address.place < end; address.place++) {
        masked_hash(value, &address, value, NULL);
    }
}

/* The digest in base 16, and then its checksum. */
static void to_digits(uint8_t digits[CHAINS], const uint8_t digest[HASH_BYTES]) {
    unsigned checksum = 0;
    for (unsigned i = 0; i < MESSAGE_DIGITS; i++) {
        digits[i] = i % 2 ? digest[i / 2] & LAST_DIGIT : digest[i / 2] >> 4;
        checksum += LAST_DIGIT - (unsigned)digits[i];
    }
    for (unsigned i = CHAINS; i-- > MESSAGE_DIGITS; checksum >>= 4) {
        digits[i] = checksum & LAST_DIGIT;
    }
}

static void start(hash_stream *stream, enum function function, const uint8_t *key) {
    uint8_t pad[PAD_BYTES];
    store_number(pad, PAD_BYTES, function);
    hash_start(stream);
    hash_add(stream, pad, PAD_BYTES);
    hash_add(stream, key, HASH_BYTES);
}

static void add_index(hash_stream *stream, const uint8_t *signature, unsigned length) {
    uint8_t index[ADDRESS_BYTES];
    store_number(index, length, load_number(signature, INDEX_BYTES));
    hash_add(stream, index, length);
}

void xmss_message_digest(uint8_t digest[HASH_BYTES], const uint8_t *signature, const uint8_t *root,
                         const uint8_t *message, size_t length) {
    hash_stream stream;
    start(&stream, H_MSG, signature + INDEX_BYTES);
    hash_add(&stream, root, HASH_BYTES);
    add_index(&stream, signature, HASH_BYTES);
    hash_add(&stream, message, length);
    hash_finish(digest, &stream);
}

void xmss_randomise(uint8_t *signature, const uint8_t *prf_key) {
    hash_stream stream;
    start(&stream, PRF, prf_key);
    add_index(&stream, signature, ADDRESS_BYTES);
    hash_finish(signature + INDEX_BYTES, &stream);
}

void xmss_sign_once(uint8_t *chains, const struct tree *tree, uint32_t leaf,
                    const uint8_t *chain_seed, const uint8_t *digest) {
    uint8_t digits[CHAINS], address[ADDRESS_BYTES];
    if (digest) {
        to_digits(digits, digest);
    }
    for (uint32_t chain = 0; chain < CHAINS; chain++, chains += HASH_BYTES) {
        /* SP 800-208, section 7.2.1. */
        hash_stream stream;
        store_address(address, &(struct address){tree, OF_A_CHAIN, leaf, chain, 0}, 0);
        start(&stream, PRF_KEYGEN, chain_seed);
        hash_add(&stream, tree->seed, HASH_BYTES);
        hash_add(&stream, address, ADDRESS_BYTES);
        hash_finish(chains, &stream);
        advance(chains, tree, leaf, chain, 0, digest ? digits[chain] : LAST_DIGIT);
    }
}

void xmss_leaf(uint8_t node[HASH_BYTES], const struct tree *tree, uint32_t leaf, uint8_t *ends) {
    struct address address = {tree, OF_AN_L_TREE, leaf, 0, 0};
    for (unsigned count = CHAINS; count > 1; count = (count + 1) / 2, address.row++) {
        for (address.place = 0; address.place < count / 2; address.place++) {
            const uint8_t *left = ends + 2 * address.place * HASH_BYTES;
            masked_hash(ends + address.place * HASH_BYTES, &address, left, left + HASH_BYTES);
        }
        if (count % 2) { /* A node with no partner moves up as it is. */
            memcpy(ends + count / 2 * HASH_BYTES, ends + (count - 1) * HASH_BYTES, HASH_BYTES);
        }
    }
    memcpy(node, ends, HASH_BYTES);
}

void xmss_parent(uint8_t node[HASH_BYTES], const struct tree *tree, unsigned height, uint32_t index,
                 const uint8_t *left, const uint8_t *right) {
    masked_hash(node, &(struct address){tree, OF_THE_MAIN_TREE, 0, height - 1, index}, left, right);
}

void xmss_candidate_root(uint8_t node[HASH_BYTES], const struct tree *tree, uint32_t leaf,
                         const uint8_t *layer) {
    uint8_t digits[CHAINS], ends[CHAINS * HASH_BYTES];
    to_digits(digits, node);
    memcpy(ends, layer, sizeof ends);
    for (uint32_t chain = 0; chain < CHAINS; chain++) {
        advance(ends + chain * HASH_BYTES, tree, leaf, chain, digits[chain], LAST_DIGIT);
    }
    xmss_leaf(node, tree, leaf, ends);
    for (unsigned height = 0; height < TREE_HEIGHT; height++) {
        const uint8_t *sibling = layer + LAYER_PATH + height * HASH_BYTES;
        const bool is_right = leaf >> height & 1;
        xmss_parent(node, tree, height + 1, leaf >> (height + 1), is_right ? sibling : node,
                    is_right ? node : sibling);
    }
}
