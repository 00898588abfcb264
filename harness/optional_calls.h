/* The part of binding.c that calls what a header may have beyond the three operations. The builder
 * writes the calls that libraries offer in many styles, with the names below, into
 * offered_calls.h. For each of the others it defines PQFARM_HAS_<name>, and passes its row. */

/* A function of the right name and another prototype must count as absent. */
#pragma GCC diagnostic error "-Wimplicit-function-declaration"
#pragma GCC diagnostic error "-Wincompatible-pointer-types"
#pragma GCC diagnostic error "-Wint-conversion"

#define PQFARM_PK PQFARM_BYTES(pqfarm_public_key)
#define PQFARM_SK PQFARM_BYTES(pqfarm_secret_key)
#define PQFARM_CT PQFARM_BYTES(pqfarm_ciphertext)
#define PQFARM_SS PQFARM_BYTES(pqfarm_shared_secret)
#define PQFARM_SM PQFARM_BYTES(pqfarm_signed_message)
#define PQFARM_OPENED_M PQFARM_BYTES(pqfarm_opened_message)
#define PQFARM_CTX PQFARM_BYTES(pqfarm_context)
#define PQFARM_SIZE_OUT ((size_t *)PQFARM_LENGTH_OUT)
#define PQFARM_SIGNATURE_OUT PQFARM_SM, PQFARM_SIZE_OUT
#define PQFARM_MESSAGE_IN PQFARM_M, PQFARM_M_LENGTH

#ifdef PQFARM_MESSAGE_IN_FLASH /* its length */
__asm__(".pushsection .rodata.pqfarm_message_in_flash, \"a\"\n"
        ".balign 32\n"
        "pqfarm_message_in_flash: .incbin \"../generated/message.bin\"\n"
        ".popsection");
extern uint8_t pqfarm_message_in_flash[PQFARM_MESSAGE_IN_FLASH];
#define PQFARM_M pqfarm_message_in_flash
#define PQFARM_M_LENGTH PQFARM_MESSAGE_IN_FLASH
#else
#define PQFARM_M PQFARM_BYTES(pqfarm_message)
#define PQFARM_M_LENGTH pqfarm_lengths[PQFARM_MESSAGE]
#endif

/* Not the bytes that `randombytes` gives, so that a function which draws its seed is noticed. */
#define PQFARM_SEED (pqfarm_supplied_bytes() + 128)

/* Expands the arguments first, in case the function is a macro that counts them. */
#define PQFARM_APPLY(function, ...) function(__VA_ARGS__)
#define PQFARM_CALL(name, ...) PQFARM_APPLY(PQFARM_API(name), __VA_ARGS__)

#ifdef PQFARM_BINDS_STATED_VERIFY
static int pqfarm_verify_detached(void) {
    return pqfarm_stated_verify_detached(PQFARM_SM, pqfarm_lengths[PQFARM_SIGNED_MESSAGE],
                                         PQFARM_MESSAGE_IN, PQFARM_PK);
}
#endif

#ifdef PQFARM_HAS_crypto_sign_crafted
static int pqfarm_sign_crafted(void) {
    const uint8_t *pqfarm_flaw = PQFARM_BYTES(pqfarm_context);
    return PQFARM_CALL(crypto_sign_crafted, PQFARM_SIGNATURE_OUT, PQFARM_MESSAGE_IN, PQFARM_SK,
                       pqfarm_flaw[0], pqfarm_flaw[1]);
}
#endif

#ifdef PQFARM_HAS_sign_onward
static int pqfarm_sign_onward(void) {
    return pqfarm_sign();
}
#endif

#ifdef PQFARM_HAS_crypto_sign_fitted
static int pqfarm_sign_fitted(void) {
    const uint8_t *pqfarm_flaw = PQFARM_BYTES(pqfarm_context);
    const int pqfarm_is_flawed = pqfarm_lengths[PQFARM_CONTEXT] != 0;
    return PQFARM_CALL(crypto_sign_fitted, PQFARM_PK, PQFARM_SIGNATURE_OUT, PQFARM_MESSAGE_IN,
                       pqfarm_is_flawed ? pqfarm_flaw[0] : -1,
                       pqfarm_is_flawed ? pqfarm_flaw[1] : 0u);
}
#endif

#ifdef PQFARM_HAS_crypto_sign_signature_fitted
static int pqfarm_sign_fitted_detached(void) {
    return PQFARM_CALL(crypto_sign_signature_fitted, PQFARM_PK, PQFARM_SIGNATURE_OUT,
                       PQFARM_MESSAGE_IN);
}
#endif

#ifdef PQFARM_HAS_CRYPTO_ALGNAME
static int pqfarm_tell_name(void) {
    const char *pqfarm_name = PQFARM_API(CRYPTO_ALGNAME);
    for (; *pqfarm_name && pqfarm_reported_length < PQFARM_MAX_CONTEXT; pqfarm_name++) {
        PQFARM_BYTES(pqfarm_context)[pqfarm_reported_length++] = (uint8_t)*pqfarm_name;
    }
    return 0;
}
#endif

#include "../generated/offered_calls.h"
