/* Each line that must be reported ends with what it is. No other may be. */
#include <stdint.h>
#include <string.h>

#include "crypto_declassify.h"
#include "randombytes.h"

#define APART static __attribute__((noipa))
#define ASSEMBLY(text, value) __asm__ volatile(text : "+r"(value) : : "cc", "r3", "s3", "s4")

static volatile uint32_t sink;
static volatile uint8_t table[256];

APART void mark(void) {
    sink = 1;
}

APART void in_c(const uint8_t *secret, const uint8_t *known) {
    if (secret[0] & 4) { /* branch */
        mark();
    }
    sink = table[secret[1]];       /* address */
    table[secret[2] & 15] = 0;     /* address */
    sink = secret[3] / (sink | 3); /* division */
    sink = 1000;
    sink = sink % (secret[4] | 1u);            /* division */
    sink = (uint32_t)memcmp(secret, known, 9); /* branch */
    sink = table[known[0]] + known[1] / (known[2] | 1u);
}

APART void through_flags(uint32_t secret) {
    uint32_t mask = secret, chosen = secret, carried = secret, lanes = secret, stored = secret;
    ASSEMBLY("cmp %0, #7; ite hi; movhi %0, #1; movls %0, #2", chosen);
    sink = table[chosen]; /* address */
    ASSEMBLY("lsrs %0, #1; sbc %0, %0, %0", mask);
    sink = table[mask & 1]; /* address */
    ASSEMBLY("adds %0, %0, %0; mov %0, #0; adc %0, %0, #0", carried);
    sink = table[carried]; /* address */
    ASSEMBLY("uadd8 %0, %0, %0; mov %0, #0; mov r3, #1; sel %0, %0, r3", lanes);
    sink = table[lanes];                                   /* address */
    ASSEMBLY("cmp %0, #7; it hi; ldrhi r3, [sp]", stored); /* branch */
}

APART void through_the_fpu(uint32_t secret) {
    uint32_t parked = secret, x = secret, divided = secret;
    ASSEMBLY("vmov s3, %0; mov %0, #0; vpush {s3}; vpop {s4}; vmov %0, s4", parked);
    sink = table[parked & 255];                                                     /* address */
    ASSEMBLY("vmov s3, %0; vcmp.f32 s3, #0; vmrs APSR_nzcv, fpscr; beq 1f; 1:", x); /* branch */
    ASSEMBLY("vmov s3, %0; vdiv.f32 s3, s3, s3", divided);                          /* division */
}

APART void public_beside_secret(uint32_t secret) {
    uint32_t packed = secret, cleared = secret, forced = secret, shifted = secret;
    ASSEMBLY("mov r3, #5; pkhbt %0, r3, %0, lsl #16; uxth %0, %0", packed);
    ASSEMBLY("eor %0, %0, %0", cleared);
    ASSEMBLY("orr %0, #1; cmp %0, #0; bne 1f; 1:", forced);
    ASSEMBLY("lsl %0, #8; add %0, #3; and %0, #255", shifted);
    sink = table[packed + cleared + shifted];
}

APART void declassified(const uint8_t *secret) {
    uint8_t copy[2] = {secret[0], secret[1]};
    crypto_declassify(copy, 1);
    sink = table[copy[0]];
    sink = table[copy[1]]; /* address */
}

void after_keypair(const uint8_t *pk, const uint8_t *sk) {
    sink = table[pk[5]];
    sink = table[sk[5]]; /* address */
}

void after_sign(const uint8_t *sk) {
    uint32_t word;
    memcpy(&word, sk, sizeof word);
    in_c(sk, sk + 32);
    through_flags(word);
    through_the_fpu(word);
    public_beside_secret(word);
    declassified(sk);
}
