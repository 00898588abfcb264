/* NIST's API, made of the calls in the [api] table of a pqfarm.toml. The generated api.h includes
 * this after the library's header, and defines PQFARM_STATED_<KEY> as each call's expression.
 *
 * The names of the parameters are those that the expressions use. */
#include <stddef.h>
#include <stdint.h>

/* The farm's generator, whatever the library's header has made of its name. */
int pqfarm_draw(uint8_t *output, size_t length) __asm__("randombytes");

/* A seed is the caller's, so it stays out of the stack that is measured. */
#pragma push_macro("random_bytes")
#undef random_bytes
#define random_bytes(count)                                                                        \
    __extension__({                                                                                \
        static uint8_t pqfarm_drawn[count] __attribute__((aligned(8)));                            \
        pqfarm_draw(pqfarm_drawn, sizeof pqfarm_drawn);                                            \
        pqfarm_drawn;                                                                              \
    })

#define PQFARM_STATED static inline __attribute__((always_inline)) int
#define PQFARM_EMPTY_CONTEXT                                                                       \
    __attribute__((unused)) const uint8_t *const ctx = (const uint8_t *)"";                        \
    __attribute__((unused)) const size_t ctxlen = 0

#ifdef PQFARM_STATED_KEYPAIR
PQFARM_STATED pqfarm_stated_keypair(uint8_t *pk, uint8_t *sk) {
    return PQFARM_STATED_KEYPAIR;
}
#endif

#ifdef PQFARM_STATED_ENCAPS
PQFARM_STATED pqfarm_stated_encaps(uint8_t *ct, uint8_t *ss, uint8_t *pk) {
    return PQFARM_STATED_ENCAPS;
}
#endif

#ifdef PQFARM_STATED_DECAPS
PQFARM_STATED pqfarm_stated_decaps(uint8_t *ss, uint8_t *ct, uint8_t *sk) {
    return PQFARM_STATED_DECAPS;
}
#endif

#ifdef PQFARM_STATED_SIGN
PQFARM_STATED pqfarm_stated_sign(uint8_t *sm, size_t *smlen, uint8_t *m, size_t mlen, uint8_t *sk) {
    PQFARM_EMPTY_CONTEXT;
    return PQFARM_STATED_SIGN;
}
#endif

#ifdef PQFARM_STATED_OPEN
PQFARM_STATED pqfarm_stated_verify(uint8_t *m, size_t *mlen, uint8_t *sm, size_t smlen,
                                   uint8_t *pk) {
    PQFARM_EMPTY_CONTEXT;
    return PQFARM_STATED_OPEN;
}
#endif

/* A detached signature is followed by its message. A known scheme gives its length. In any other,
 * one that is shorter than CRYPTO_BYTES is padded with 0x80 and zeros. */
#ifdef PQFARM_SIGNATURE_BYTES
#define PQFARM_MAY_PAD 0
#else
#define PQFARM_MAY_PAD 1
#define PQFARM_SIGNATURE_BYTES CRYPTO_BYTES
#endif
#define PQFARM_PADDING 0x80

#ifdef PQFARM_STATED_SIGN_DETACHED
/* `siglen` points at 64 bits of zero, so a function may store a length of any width there. */
PQFARM_STATED pqfarm_stated_sign(uint8_t *sig, size_t *siglen, uint8_t *pqfarm_given, size_t mlen,
                                 uint8_t *sk) {
    PQFARM_EMPTY_CONTEXT;
    uint8_t *const m = __builtin_memmove(sig + PQFARM_SIGNATURE_BYTES, pqfarm_given, mlen);
    const int pqfarm_status = PQFARM_STATED_SIGN_DETACHED;
    size_t pqfarm_length;
    __builtin_memcpy(&pqfarm_length, siglen, sizeof pqfarm_length);
    if (PQFARM_MAY_PAD && pqfarm_length < PQFARM_SIGNATURE_BYTES) {
        __builtin_memset(sig + pqfarm_length, 0, PQFARM_SIGNATURE_BYTES - pqfarm_length);
        sig[pqfarm_length] = PQFARM_PADDING;
        pqfarm_length = PQFARM_SIGNATURE_BYTES;
    }
    *siglen = pqfarm_length + mlen;
    return pqfarm_status;
}
#endif

#ifdef PQFARM_STATED_VERIFY_DETACHED
PQFARM_STATED pqfarm_stated_verify_detached(uint8_t *sig, size_t siglen, uint8_t *m, size_t mlen,
                                            uint8_t *pk) {
    PQFARM_EMPTY_CONTEXT;
    return PQFARM_STATED_VERIFY_DETACHED;
}

PQFARM_STATED pqfarm_stated_verify(uint8_t *m, size_t *mlen, uint8_t *sm, size_t smlen,
                                   uint8_t *pk) {
    const size_t pqfarm_full = PQFARM_SIGNATURE_BYTES;
    if (smlen < pqfarm_full) {
        return -1;
    }
    uint8_t *const pqfarm_attached = sm + pqfarm_full;
    const size_t pqfarm_length = smlen - pqfarm_full;
    size_t pqfarm_end = pqfarm_full - 1;
    while (PQFARM_MAY_PAD && pqfarm_end > 0 && sm[pqfarm_end] == 0) {
        pqfarm_end--;
    }
    int pqfarm_status = -1;
    if (PQFARM_MAY_PAD && sm[pqfarm_end] == PQFARM_PADDING) {
        pqfarm_status =
            pqfarm_stated_verify_detached(sm, pqfarm_end, pqfarm_attached, pqfarm_length, pk);
    }
    if (pqfarm_status != 0) { /* A signature of the full length may look padded. */
        pqfarm_status =
            pqfarm_stated_verify_detached(sm, pqfarm_full, pqfarm_attached, pqfarm_length, pk);
    }
    if (pqfarm_status == 0) {
        __builtin_memmove(m, pqfarm_attached, pqfarm_length);
        *mlen = pqfarm_length;
    }
    return pqfarm_status;
}
#endif

#pragma pop_macro("random_bytes")
