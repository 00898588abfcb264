/* How a crafter hands over its cases: a line each, of name=value fields between tabs. */
#ifndef CORNERS_CASES_H
#define CORNERS_CASES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void craft_cases(void);

/* Starts randombytes afresh. A case is replayed with the seed that was set last. */
void use_seed(uint32_t number);

/* Come before the case that they belong to. */
void print_field(const char *name, const uint8_t *bytes, size_t length);

/* The case's last operation must reject its input. */
void print_invalid(void);

/* The same, once this bit of the input is flipped. */
void print_flip(unsigned bit);

/* `operations` are separated by spaces. */
void print_case(const char *operations, bool may_refuse, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Ends the program unless a case came out as it was meant to. */
void require(bool holds, const char *what);

#endif
