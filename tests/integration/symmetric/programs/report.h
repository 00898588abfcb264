/* Lines of hexadecimal, from a host or from a board. */
#include <stddef.h>
#include <stdint.h>

#ifdef __arm__
#include "board.h"
#define START() pqfarm_board_start(PQFARM_CLOCK_FAST)
#define PUT(character) pqfarm_board_send((uint8_t)(character))
#else
#include <stdio.h>
#define START() (void)0
#define PUT(character) putchar(character)
#endif

static void report(const void *data, size_t length) {
    for (const uint8_t *byte = data; length > 0; length--, byte++) {
        PUT("0123456789abcdef"[*byte >> 4]);
        PUT("0123456789abcdef"[*byte & 15]);
    }
    PUT('\n');
}
