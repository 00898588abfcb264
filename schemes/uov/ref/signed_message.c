#include <string.h>

#include "api.h"

int crypto_sign(uint8_t *signed_message, size_t *signed_length, const uint8_t *message,
                size_t length, const uint8_t *sk) {
    if (length > 0) {
        memmove(signed_message, message, length);
    }
    if (crypto_sign_signature(signed_message + length, signed_length, signed_message, length, sk)) {
        return -1;
    }
    *signed_length += length;
    return 0;
}

int crypto_sign_open(uint8_t *message, size_t *length, const uint8_t *signed_message,
                     size_t signed_length, const uint8_t *pk) {
    *length = 0;
    if (signed_length < CRYPTO_BYTES) {
        return -1;
    }
    const size_t before = signed_length - CRYPTO_BYTES;
    if (crypto_sign_verify(signed_message + before, CRYPTO_BYTES, signed_message, before, pk)) {
        return -1;
    }
    memmove(message, signed_message, before);
    *length = before;
    return 0;
}
