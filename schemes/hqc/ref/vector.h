/* Elements of GF(2)[x] / (x^n - 1). Every product in HQC has one sparse factor, which is secret. */
#ifndef HQC_VECTOR_H
#define HQC_VECTOR_H

#include "fips202.h"
#include "params.h"

#define HQC_WORDS ((HQC_N + 31) / 32)

/* Bits from n up may hold anything. */
typedef uint32_t dense_vector[HQC_WORDS];

typedef struct {
    size_t weight;
    uint32_t positions[HQC_NOISE_WEIGHT];
} sparse_vector;

/* The places of the sparse vectors of a key, and of an encryption. */
enum { X, Y, SECRETS };
enum { R1, R2, E, NOISES };

/* The bytes that are loaded may be the vector's own. Storing writes the first `length`. */
void hqc_load(dense_vector v, const uint8_t bytes[HQC_VECTOR_BYTES]);
void hqc_store(uint8_t *bytes, const dense_vector v, size_t length);

void hqc_sample_dense(dense_vector v, shake256incctx *stream);

void hqc_add_sparse(dense_vector sum, const sparse_vector *term);
void hqc_multiply(dense_vector v, const sparse_vector *factor);

#endif
