/* Not a scheme: `sign` takes its message as an action and that action's arguments, all words. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api.h"
#include "randombytes.h"

enum action { DRAW, SPIN, POKE, DESCEND, PRINT, ALLOCATE, CRASH, ASSERT, EXIT };

static volatile int initialised = 7;

static size_t draw(unsigned char *output, const int32_t *sizes, size_t count) {
    size_t drawn = 0;
    for (size_t i = 0; i < count; i++) {
        randombytes(output + drawn, (size_t)sizes[i]);
        drawn += (size_t)sizes[i];
    }
    return drawn;
}

/* On a board, each of `skipped` (0 to 7) takes one cycle off. */
static void spin(int32_t turns, int32_t skipped) {
#ifdef __arm__
    __asm__ volatile("1: subs %0, #1; bne 1b; add pc, %1; nop; .rept 8; adds %0, #1; .endr"
                     : "+l"(turns)
                     : "l"(2 * skipped)
                     : "cc");
#else
    for (volatile int32_t turn = skipped; turn < turns; turn++) {
    }
#endif
}

__attribute__((noinline)) static int descend(size_t bytes) {
    volatile unsigned char frame[bytes];
    for (size_t i = bytes; i-- > 0;) {
        frame[i] = 0;
    }
    return frame[0];
}

static int allocate(size_t heap_bytes, size_t stack_bytes) {
    volatile unsigned char *block = malloc(heap_bytes);
    block[0] = block[heap_bytes - 1] = 1;
    const int sum = descend(stack_bytes) + block[0] + block[heap_bytes - 1];
    free((void *)block);
    return sum;
}

int probe_obey(unsigned char *sm, unsigned long long *smlen, const unsigned char *m,
               unsigned long long mlen) {
    int32_t words[24] = {0};
    memcpy(words, m, (size_t)mlen);
    const int32_t first = words[1], second = words[2];

    switch (words[0]) {
    case DRAW:
        *smlen = draw(sm, words + 1, (size_t)mlen / 4 - 1);
        break;
    case SPIN:
        spin(first, second);
        break;
    case POKE:
        (second ? (unsigned char *)m : sm)[first] = 0xFF;
        break;
    case DESCEND:
        return descend((size_t)first);
    case PRINT:
        printf("data holds %d\n", initialised);
        break;
    case ALLOCATE:
        return allocate((size_t)first, (size_t)second);
    case CRASH:
        return *(volatile int *)(uintptr_t)first;
    case ASSERT:
        assert(first == 1);
        break;
    case EXIT:
        exit(0);
    }
    return 0;
}

int PROBE_crypto_sign_keypair(unsigned char *pk, unsigned char *sk) {
    randombytes(pk, PROBE_CRYPTO_PUBLICKEYBYTES);
    return randombytes(sk, PROBE_CRYPTO_SECRETKEYBYTES);
}

int PROBE_crypto_sign_open(unsigned char *m, unsigned long long *mlen, const unsigned char *sm,
                           unsigned long long smlen, const unsigned char *pk) {
    (void)pk;
    memcpy(m, sm, (size_t)smlen);
    *mlen = smlen;
    return 0;
}
