/* XKCP's sponge of width 1600, on the farm's Keccak. Rates and capacities are in bits. Each
 * function returns 0, or 1 if it refuses.
 *
 * The linker knows them by other names, so that a caller who was given this layout of an instance
 * never reaches a copy of XKCP that has another. */
#ifndef PQFARM_XKCP_SPONGE_H
#define PQFARM_XKCP_SPONGE_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define PQFARM_XKCP(name, ...) name(__VA_ARGS__) __asm__("xkcp_" #name)

typedef uint8_t BitSequence;
typedef size_t BitLength;

typedef struct {
    uint64_t words[26];
    unsigned rate_bytes;
    int is_squeezing;
} KeccakWidth1600_SpongeInstance;

#ifdef __cplusplus
extern "C" {
#endif

int PQFARM_XKCP(KeccakWidth1600_SpongeInitialize, KeccakWidth1600_SpongeInstance *sponge,
                unsigned rate, unsigned capacity);
int PQFARM_XKCP(KeccakWidth1600_SpongeAbsorb, KeccakWidth1600_SpongeInstance *sponge,
                const unsigned char *input, size_t length);
/* `suffix` is the last bits, least significant first, and then a 1. */
int PQFARM_XKCP(KeccakWidth1600_SpongeAbsorbLastFewBits, KeccakWidth1600_SpongeInstance *sponge,
                unsigned char suffix);
int PQFARM_XKCP(KeccakWidth1600_SpongeSqueeze, KeccakWidth1600_SpongeInstance *sponge,
                unsigned char *output, size_t length);
int PQFARM_XKCP(KeccakWidth1600_Sponge, unsigned rate, unsigned capacity,
                const unsigned char *input, size_t length, unsigned char suffix,
                unsigned char *output, size_t output_length);

#ifdef __cplusplus
}
#endif

#endif
