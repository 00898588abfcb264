#include <string.h>

#include "api.h"
#include "equation.h"

static const uint8_t no_residual[ENTRY_BYTES];

int crypto_sign_signature(uint8_t *signature, size_t *signature_length, const uint8_t *message,
                          size_t length, const uint8_t *sk) {
    int status = sign_with_residual(signature, no_residual, message, length, sk);
    *signature_length = status == 0 ? CRYPTO_BYTES : 0;
    return status;
}

int crypto_sign_verify(const uint8_t *signature, size_t signature_length, const uint8_t *message,
                       size_t length, const uint8_t *pk) {
    if (signature_length != CRYPTO_BYTES) {
        return -1;
    }
    uint8_t residual[ENTRY_BYTES];
    find_residual(residual, signature, message, length, pk);
    return memcmp(residual, no_residual, ENTRY_BYTES) == 0 ? 0 : -1;
}
