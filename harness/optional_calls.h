/* The part of binding.c that calls what an api.h may have beyond the NIST API. The builder defines
 * PQFARM_HAS_<name> for each one that compiles and links, and passes its row. */

/* A function of the right name and another prototype must count as absent. */
#pragma GCC diagnostic error "-Wimplicit-function-declaration"
#pragma GCC diagnostic error "-Wincompatible-pointer-types"
#pragma GCC diagnostic error "-Wint-conversion"

#define PQFARM_SIGNATURE_OUT PQFARM_BYTES(pqfarm_signed_message), (size_t *)PQFARM_LENGTH_OUT
#define PQFARM_SIGNATURE_IN                                                                        \
    PQFARM_BYTES(pqfarm_signed_message), pqfarm_lengths[PQFARM_SIGNED_MESSAGE]
#define PQFARM_MESSAGE_IN PQFARM_BYTES(pqfarm_message), pqfarm_lengths[PQFARM_MESSAGE]
#define PQFARM_CONTEXT_IN PQFARM_BYTES(pqfarm_context), pqfarm_lengths[PQFARM_CONTEXT]
#define PQFARM_SK PQFARM_BYTES(pqfarm_secret_key)
#define PQFARM_PK PQFARM_BYTES(pqfarm_public_key)

/* Expands the arguments first, in case the function is a macro that counts them. */
#define PQFARM_APPLY(function, ...) function(__VA_ARGS__)
#define PQFARM_CALL(name, ...) PQFARM_APPLY(PQFARM_API(name), __VA_ARGS__)

#ifdef PQFARM_HAS_crypto_sign_signature
static int pqfarm_sign_detached(void) {
    return PQFARM_CALL(crypto_sign_signature, PQFARM_SIGNATURE_OUT, PQFARM_MESSAGE_IN, PQFARM_SK);
}
#endif

#ifdef PQFARM_HAS_crypto_sign_verify
static int pqfarm_verify_detached(void) {
    return PQFARM_CALL(crypto_sign_verify, PQFARM_SIGNATURE_IN, PQFARM_MESSAGE_IN, PQFARM_PK);
}
#endif

#ifdef PQFARM_HAS_crypto_sign_signature_ctx
static int pqfarm_sign_in_context(void) {
    return PQFARM_CALL(crypto_sign_signature_ctx, PQFARM_SIGNATURE_OUT, PQFARM_MESSAGE_IN,
                       PQFARM_CONTEXT_IN, PQFARM_SK);
}
#endif

#ifdef PQFARM_HAS_crypto_sign_verify_ctx
static int pqfarm_verify_in_context(void) {
    return PQFARM_CALL(crypto_sign_verify_ctx, PQFARM_SIGNATURE_IN, PQFARM_MESSAGE_IN,
                       PQFARM_CONTEXT_IN, PQFARM_PK);
}
#endif

#ifdef PQFARM_HAS_crypto_sign_ctx
static int pqfarm_sign_attached_in_context(void) {
    return PQFARM_CALL(crypto_sign_ctx, PQFARM_SIGNATURE_OUT, PQFARM_MESSAGE_IN, PQFARM_CONTEXT_IN,
                       PQFARM_SK);
}
#endif

#ifdef PQFARM_HAS_crypto_sign_open_ctx
static int pqfarm_open_in_context(void) {
    return PQFARM_CALL(crypto_sign_open_ctx, PQFARM_BYTES(pqfarm_opened_message),
                       (size_t *)PQFARM_LENGTH_OUT, PQFARM_SIGNATURE_IN, PQFARM_CONTEXT_IN,
                       PQFARM_PK);
}
#endif

#ifdef PQFARM_HAS_crypto_sign_signature_internal
static int pqfarm_sign_internal(void) {
    return PQFARM_CALL(crypto_sign_signature_internal, PQFARM_SIGNATURE_OUT, PQFARM_MESSAGE_IN,
                       PQFARM_CONTEXT_IN, pqfarm_supplied_bytes(), PQFARM_SK);
}
#endif

#ifdef PQFARM_HAS_crypto_sign_verify_internal
static int pqfarm_verify_internal(void) {
    return PQFARM_CALL(crypto_sign_verify_internal, PQFARM_SIGNATURE_IN, PQFARM_MESSAGE_IN,
                       PQFARM_CONTEXT_IN, PQFARM_PK);
}
#endif

#ifdef PQFARM_HAS_crypto_sign_signature_extmu
static int pqfarm_sign_mu(void) {
    return PQFARM_CALL(crypto_sign_signature_extmu, PQFARM_SIGNATURE_OUT,
                       PQFARM_BYTES(pqfarm_message), PQFARM_SK);
}
#endif

#ifdef PQFARM_HAS_crypto_sign_verify_extmu
static int pqfarm_verify_mu(void) {
    return PQFARM_CALL(crypto_sign_verify_extmu, PQFARM_SIGNATURE_IN, PQFARM_BYTES(pqfarm_message),
                       PQFARM_PK);
}
#endif

#ifdef PQFARM_HAS_crypto_sign_crafted
static int pqfarm_sign_crafted(void) {
    const uint8_t *pqfarm_flaw = PQFARM_BYTES(pqfarm_context);
    return PQFARM_CALL(crypto_sign_crafted, PQFARM_SIGNATURE_OUT, PQFARM_MESSAGE_IN, PQFARM_SK,
                       pqfarm_flaw[0], pqfarm_flaw[1]);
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
