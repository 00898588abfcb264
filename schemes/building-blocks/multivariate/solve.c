/* Rows are never swapped. A pivot's row is secret, so it is held as a selector: a vector with all
 * bits set in that element, and none in the others. */
#include "solve.h"

#include "masks.h"
#include "vectors.h"

static uint8_t selected(const uint8_t *column, const uint8_t *selector) {
    const size_t last = ENTRY_BYTES - sizeof(word);
    word found = load_word(column + last) & load_word(selector + last);
    for (size_t at = 0; at < last; at += sizeof(word)) {
        found |= load_word(column + at) & load_word(selector + at);
    }
    for (unsigned shift = 4 * sizeof(word); shift >= FIELD_BITS; shift /= 2) {
        found |= found >> shift;
    }
    return (uint8_t)(found & (FIELD_SIZE - 1));
}

/* Selects the first row that has no pivot yet, and is not zero here. Returns 1 if there is one. */
static uint32_t choose_pivot(uint8_t *selector, const uint8_t *column, const uint8_t *taken) {
    uint32_t found = 0;
    memset(selector, 0, ENTRY_BYTES);
    for (size_t row = 0; row < MQ_M; row++) {
        const uint32_t will_do =
            mask_if_nonzero(element_at(column, row) & ~(uint32_t)element_at(taken, row));
        add_element(selector, row, will_do & ~found & (FIELD_SIZE - 1));
        found |= will_do;
    }
    return found & 1;
}

bool solve(uint8_t x[MQ_UNKNOWNS], linear_system *system) {
    uint8_t taken[ENTRY_BYTES] = {0}, selector[ENTRY_BYTES], step[ENTRY_BYTES];
    uint32_t rank = 0;
    for (size_t i = 0; i < MQ_UNKNOWNS; i++) {
        uint8_t *column = system->columns + ENTRIES(i);
        rank += choose_pivot(selector, column, taken);
        add_vector(taken, selector, ENTRY_BYTES);

        /* The row operations that turn this column into the unit vector e add a multiple of
         * (column - e) / pivot to each of the others. With no pivot, that is zero. */
        const uint8_t inverse = field_inverse(selected(column, selector));
        for (size_t at = 0; at < ENTRY_BYTES; at++) {
            column[at] ^= selector[at] & 0xFF / (FIELD_SIZE - 1);
        }
        memset(step, 0, sizeof step);
        add_multiple(step, column, ENTRY_BYTES, inverse);
        for (size_t j = i + 1; j <= MQ_UNKNOWNS; j++) {
            uint8_t *later = j < MQ_UNKNOWNS ? system->columns + ENTRIES(j) : system->right_side;
            add_multiple(later, step, ENTRY_BYTES, selected(later, selector));
        }
        memcpy(column, selector, ENTRY_BYTES);
    }
    for (size_t i = 0; i < MQ_UNKNOWNS; i++) {
        x[i] = selected(system->right_side, system->columns + ENTRIES(i));
    }
    wipe(selector, sizeof selector);
    wipe(step, sizeof step);
    /* Both designs let the number of attempts show. A failed attempt's vinegar is never used. */
    return reveal(mask_if_equal(rank, MQ_M));
}
