#include "buckets.h"

/* A factor is its highest bit plus the rest, so its bucket is emptied into the buckets of both. */
void add_buckets(uint8_t total[ENTRY_BYTES], buckets *b) {
    for (uint8_t bit = FIELD_SIZE / 2; bit > 0; bit /= 2) {
        for (uint8_t rest = 1; rest < bit; rest++) {
            add_to_bucket(b, bit, b->of[bit + rest].bytes);
            add_to_bucket(b, rest, b->of[bit + rest].bytes);
        }
        add_multiple(total, b->of[bit].bytes, ENTRY_BYTES, bit);
    }
}
