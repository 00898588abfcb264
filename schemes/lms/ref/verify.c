/* HSS verification (RFC 8554, section 6.3), for the one parameter set that was compiled. */
#include <string.h>

#include "api.h"
#include "big_endian.h"
#include "lms.h"

static bool has_types(const uint8_t *lms_type, const uint8_t *ots_type, struct level level) {
    return load_number(lms_type, 4) == LMS_TYPE(level.height) &&
           load_number(ots_type, 4) == OTS_TYPE(level.width);
}

/* Algorithms 6 and 6a. */
static bool is_valid(struct level level, const uint8_t *key, const uint8_t *signature,
                     const uint8_t *message, size_t length) {
    if (!has_types(key + KEY_LMS_TYPE, key + KEY_OTS_TYPE, level) ||
        !has_types(signature + SIGNATURE_LMS_TYPE(level.width), signature + SIGNATURE_OTS_TYPE,
                   level) ||
        load_number(signature + SIGNATURE_LEAF, 4) >> level.height) {
        return false;
    }
    uint8_t root[HASH_BYTES];
    lms_candidate_root(root, level, key + KEY_IDENTIFIER, signature, message, length);
    return memcmp(root, key + KEY_ROOT, HASH_BYTES) == 0;
}

int crypto_sign_verify(const uint8_t *signature, size_t signature_length, const uint8_t *message,
                       size_t length, const uint8_t *pk) {
    if (signature_length != CRYPTO_BYTES || load_number(pk, COUNT_BYTES) != LAYERS ||
        load_number(signature, COUNT_BYTES) != LAYERS - 1) {
        return -1;
    }
    const uint8_t *key = pk + COUNT_BYTES;
    signature += COUNT_BYTES;
    for (unsigned i = 0; i != LAYERS - 1; i++) {
        const struct level level = lms_level(i);
        const uint8_t *next_key = signature + LMS_SIGNATURE_BYTES(level.height, level.width);
        if (!is_valid(level, key, signature, next_key, LMS_KEY_BYTES)) {
            return -1;
        }
        key = next_key;
        signature = next_key + LMS_KEY_BYTES;
    }
    return is_valid(lms_level(LAYERS - 1), key, signature, message, length) ? 0 : -1;
}
