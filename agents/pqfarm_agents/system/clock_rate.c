/* Prints how often the time-stamp counter ticks in a second. */
#include <stdint.h>
#include <stdio.h>
#include <time.h>
#include <x86intrin.h>

struct moment {
    uint64_t ticks;
    struct timespec time;
};

/* Of many tries, the one that was interrupted least. */
static struct moment now(void) {
    struct moment best = {0};
    uint64_t narrowest = UINT64_MAX;
    for (int i = 0; i < 100; i++) {
        struct moment moment = {.ticks = __rdtsc()};
        clock_gettime(CLOCK_MONOTONIC_RAW, &moment.time);
        const uint64_t width = __rdtsc() - moment.ticks;
        if (width < narrowest) {
            narrowest = width;
            best = moment;
        }
    }
    return best;
}

int main(void) {
    const struct moment start = now();
    nanosleep(&(struct timespec){.tv_nsec = 50 * 1000 * 1000}, NULL);
    const struct moment end = now();
    const double seconds = (double)(end.time.tv_sec - start.time.tv_sec) +
                           (double)(end.time.tv_nsec - start.time.tv_nsec) / 1e9;
    printf("%.0f\n", (double)(end.ticks - start.ticks) / seconds);
    return 0;
}
