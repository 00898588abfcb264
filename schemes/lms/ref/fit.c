/* Any bytes are a signature under the root that they lead to. */
#include "api.h"
#include "big_endian.h"
#include "lms.h"

#ifdef PQFARM_CRAFTING

/* In the manifest's order. Those of a tree come first for the last tree, and again for the top. */
enum flaw {
    WRONG_ROOT,
    LEAF_OUT_OF_RANGE,
    SIGNATURE_HAS_OTHER_OTS_TYPE,
    SIGNATURE_HAS_OTHER_LMS_TYPE,
    KEY_HAS_OTHER_OTS_TYPE,
    KEY_HAS_OTHER_LMS_TYPE,
    FLAWS_OF_A_TREE,
    WRONG_COUNT_IN_SIGNATURE = FLAWS_OF_A_TREE,
    WRONG_COUNT_IN_KEY,
    FIRST_FLAW_OF_THE_TOP_TREE,
};

/* Unknown; its neighbour; and the right one with a high byte set. */
static uint32_t spoilt(uint32_t right, bool is_spoilt, unsigned position) {
    const uint32_t wrong[] = {0, right + 1, right | 1u << 24};
    return is_spoilt ? wrong[position % 3] : right;
}

static void fit_tree(struct level level, uint8_t *key, uint8_t *signature, const uint8_t *message,
                     size_t length, int flaw, unsigned position) {
    const uint32_t ots = OTS_TYPE(level.width), lms = LMS_TYPE(level.height);
    const uint32_t too_high[] = {1u << level.height, 1u << 31};
    const uint32_t leaf =
        flaw == LEAF_OUT_OF_RANGE ? too_high[position % 2] : draw_leaf(level.height);
    draw_bytes(signature, LMS_SIGNATURE_BYTES(level.height, level.width));
    store_number(signature + SIGNATURE_LEAF, 4, leaf);
    store_number(signature + SIGNATURE_OTS_TYPE, 4,
                 spoilt(ots, flaw == SIGNATURE_HAS_OTHER_OTS_TYPE, position));
    store_number(signature + SIGNATURE_LMS_TYPE(level.width), 4,
                 spoilt(lms, flaw == SIGNATURE_HAS_OTHER_LMS_TYPE, position));
    store_number(key + KEY_OTS_TYPE, 4, spoilt(ots, flaw == KEY_HAS_OTHER_OTS_TYPE, position));
    store_number(key + KEY_LMS_TYPE, 4, spoilt(lms, flaw == KEY_HAS_OTHER_LMS_TYPE, position));
    draw_bytes(key + KEY_IDENTIFIER, IDENTIFIER_BYTES);
    lms_candidate_root(key + KEY_ROOT, level, key + KEY_IDENTIFIER, signature, message, length);
    if (flaw == WRONG_ROOT) {
        key[KEY_ROOT + position * (HASH_BYTES - 1) / 2] ^= 1;
    }
}

void fit(uint8_t *pk, uint8_t *signature, const uint8_t *message, size_t length, int flaw,
         unsigned position) {
    uint8_t *end = signature + CRYPTO_BYTES;
    for (unsigned i = LAYERS; i-- > 0;) {
        const struct level level = lms_level(i);
        uint8_t *start = end - LMS_SIGNATURE_BYTES(level.height, level.width);
        uint8_t *key = i > 0 ? start - LMS_KEY_BYTES : pk + COUNT_BYTES;
        const int here = i == LAYERS - 1 ? flaw : i == 0 ? flaw - FIRST_FLAW_OF_THE_TOP_TREE : -1;
        fit_tree(level, key, start, message, length, here, position);
        message = end = key;
        length = LMS_KEY_BYTES;
    }
    /* The signature counts one level less than the key. */
    const uint32_t levels = spoilt(LAYERS, flaw == WRONG_COUNT_IN_SIGNATURE, position);
    store_number(signature, COUNT_BYTES, levels - 1);
    store_number(pk, COUNT_BYTES, spoilt(LAYERS, flaw == WRONG_COUNT_IN_KEY, position));
}

#endif
