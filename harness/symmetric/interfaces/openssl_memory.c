/* OpenSSL's functions for memory that holds secrets. */
#include <string.h>

#include "libcrypto/openssl/crypto.h"

void OPENSSL_cleanse(void *bytes, size_t length) {
    memset(bytes, 0, length);
    __asm__("" : : "r"(bytes) : "memory");
}

int CRYPTO_memcmp(const void *one, const void *other, size_t length) {
    const volatile uint8_t *left = one, *right = other;
    uint8_t difference = 0;
    for (size_t i = 0; i < length; i++) {
        difference |= left[i] ^ right[i];
    }
    return difference;
}
