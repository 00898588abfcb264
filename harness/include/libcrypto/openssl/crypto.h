/* See opensslv.h. Code that includes OpenSSL's headers counts on these of the C library too. */
#ifndef PQFARM_OPENSSL_CRYPTO_H
#define PQFARM_OPENSSL_CRYPTO_H

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "opensslv.h"

#define OPENSSL_malloc(length) malloc(length)
#define OPENSSL_free(block) free(block)

void PQFARM_OPENSSL(OPENSSL_cleanse, void *bytes, size_t length);
int PQFARM_OPENSSL(CRYPTO_memcmp, const void *one, const void *other, size_t length);

#endif
