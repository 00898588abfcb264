/* The attached forms, from the detached ones. The two messages may overlap in any way. */
#include <string.h>

#include "api.h"

int crypto_sign_open(uint8_t *message, size_t *length, const uint8_t *signed_message,
                     size_t signed_length, const uint8_t *pk) {
    *length = 0;
    if (signed_length < CRYPTO_BYTES ||
        crypto_sign_verify(signed_message, CRYPTO_BYTES, signed_message + CRYPTO_BYTES,
                           signed_length - CRYPTO_BYTES, pk) != 0) {
        return -1;
    }
    *length = signed_length - CRYPTO_BYTES;
    memmove(message, signed_message + CRYPTO_BYTES, *length);
    return 0;
}

#if CAN_SIGN
int crypto_sign(uint8_t *signed_message, size_t *signed_length, const uint8_t *message,
                size_t length, uint8_t *sk) {
    uint8_t *moved = memmove(signed_message + CRYPTO_BYTES, message, length);
    const int status = crypto_sign_signature(signed_message, signed_length, moved, length, sk);
    *signed_length += status == 0 ? length : 0;
    return status;
}
#endif
