/* The names and sizes of HQC (2025-08-22). */
#ifndef HQC_PARAMS_H
#define HQC_PARAMS_H

#include "codes.h"

#if PQFARM_HQC_BITS == 128
#define HQC_NAME "HQC-1"
#elif PQFARM_HQC_BITS == 192
#define HQC_NAME "HQC-3"
#else
#define HQC_NAME "HQC-5"
#endif

/* Set to give the answers of August 2025, which differ only in how the samplers read a stream. */
#ifndef PQFARM_HQC_AUGUST
#define PQFARM_HQC_AUGUST 0
#endif

#define HQC_SEED_BYTES 32
#define HQC_HASH_BYTES 32

/* pk = seed of h || s;  sk = pk || seed of y and x || sigma || the seed of them all;
 * ciphertext = u || v || salt. */
#define HQC_PUBLIC_KEY_BYTES (HQC_SEED_BYTES + HQC_VECTOR_BYTES)
#define HQC_SECRET_KEY_BYTES (HQC_PUBLIC_KEY_BYTES + 2 * HQC_SEED_BYTES + HQC_MESSAGE_BYTES)
#define HQC_CIPHERTEXT_BYTES (HQC_VECTOR_BYTES + HQC_CODEWORD_BYTES + HQC_SALT_BYTES)

#endif
