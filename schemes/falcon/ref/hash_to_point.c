#include "hash_to_point.h"

#include "fips202.h"

/* The largest multiple of q that 16 bits hold. */
#define DRAW_BOUND (65536 / FALCON_Q * FALCON_Q)

void falcon_hash_to_point(falcon_poly *c, const uint8_t nonce[FALCON_NONCE_BYTES],
                          const uint8_t *message, size_t length) {
    shake256incctx sponge;
    shake256_inc_init(&sponge);
    shake256_inc_absorb(&sponge, nonce, FALCON_NONCE_BYTES);
    shake256_inc_absorb(&sponge, message, length);
    shake256_inc_finalize(&sponge);
    for (unsigned filled = 0; filled < FALCON_N;) {
        uint8_t block[SHAKE256_RATE];
        shake256_inc_squeeze(block, sizeof block, &sponge);
        for (size_t i = 0; i < sizeof block && filled < FALCON_N; i += 2) {
            const uint32_t draw = 256u * block[i] + block[i + 1];
            if (draw < DRAW_BOUND) {
                c->at[filled++] = (uint16_t)(draw % FALCON_Q);
            }
        }
    }
    shake256_inc_ctx_release(&sponge);
}
