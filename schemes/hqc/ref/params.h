/* The names and sizes of HQC (2023-04-30). */
#ifndef HQC_PARAMS_H
#define HQC_PARAMS_H

#include "codes.h"

#if PQFARM_HQC_BITS == 128
#define HQC_NAME "HQC-128"
#elif PQFARM_HQC_BITS == 192
#define HQC_NAME "HQC-192"
#else
#define HQC_NAME "HQC-256"
#endif

#define HQC_SEED_BYTES 40
#define HQC_HASH_BYTES 64

/* pk = seed of h || s;  sk = seed of x and y || sigma || pk;  ciphertext = u || v || salt. */
#define HQC_PUBLIC_KEY_BYTES (HQC_SEED_BYTES + HQC_VECTOR_BYTES)
#define HQC_SECRET_KEY_BYTES (HQC_SEED_BYTES + HQC_MESSAGE_BYTES + HQC_PUBLIC_KEY_BYTES)
#define HQC_CIPHERTEXT_BYTES (HQC_VECTOR_BYTES + HQC_CODEWORD_BYTES + HQC_SALT_BYTES)

#endif
