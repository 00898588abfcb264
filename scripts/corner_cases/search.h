/* What a probe tells the search. The linker's --wrap puts a probe between two files of a reference,
 * so the reference itself is not edited. */
#ifndef CORNERS_SEARCH_H
#define CORNERS_SEARCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Runs one exchange, and returns what it would cost to replay, in any unit. */
unsigned probe_exchange(const uint8_t *message, size_t length);

/* If it holds, the exchange is on this corner. The words follow "an exchange in which". */
void note(bool holds, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The search keeps the exchange with the highest score, which replaces {} in the words. */
void note_record(unsigned score, const char *words);

#endif
