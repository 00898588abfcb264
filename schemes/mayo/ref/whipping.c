#include "whipping.h"

#include "secret.h"
#include "vectors.h"

static const uint8_t f_tail[] = {MAYO_F_TAIL};

_Static_assert((MQ_K + 1) * MQ_K / 2 + sizeof f_tail <= MQ_M, "one pass of reduction is enough");

void add_shifted(whipped_sum *sum, const uint8_t entry[ENTRY_BYTES], size_t exponent) {
    uint8_t *place = sum->coefficients + exponent / 2;
    if (exponent % 2 == 0) {
        add_vector(place, entry, ENTRY_BYTES);
        return;
    }
    for (size_t at = 0; at < ENTRY_BYTES; at++) {
        place[at] ^= (uint8_t)(entry[at] << 4);
        place[at + 1] ^= entry[at] >> 4;
    }
}

void add_reduced(uint8_t total[ENTRY_BYTES], whipped_sum *sum) {
    uint8_t folded[ENTRY_BYTES];
    for (size_t power = 0; power < sizeof f_tail; power++) {
        memset(folded, 0, sizeof folded);
        add_multiple(folded, sum->coefficients + ENTRY_BYTES, ENTRY_BYTES, f_tail[power]);
        add_shifted(sum, folded, power);
    }
    add_vector(total, sum->coefficients, ENTRY_BYTES);
    wipe(folded, sizeof folded);
    wipe(sum, sizeof *sum);
}
