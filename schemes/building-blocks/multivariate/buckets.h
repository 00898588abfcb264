/* A sum of entries times public factors. Entries with the same factor are added up first, in the
 * bucket of that factor, so that hardly any are multiplied. The addresses give the factors away. */
#ifndef MULTIVARIATE_BUCKETS_H
#define MULTIVARIATE_BUCKETS_H

#include "vectors.h"

/* They start as zeros. */
typedef struct {
    union {
        uint8_t bytes[ENTRY_BYTES];
        word alignment;
    } of[FIELD_SIZE];
} buckets;

static inline void add_to_bucket(buckets *b, uint8_t factor, const uint8_t entry[ENTRY_BYTES]) {
    add_vector(b->of[factor].bytes, entry, ENTRY_BYTES);
}

/* Adds each bucket times its factor, and spoils the buckets. */
void add_buckets(uint8_t total[ENTRY_BYTES], buckets *b);

#endif
