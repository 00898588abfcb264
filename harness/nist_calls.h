/* The part of binding.c that calls the NIST API. It is included twice: with fixed addresses, which
 * cost a timed call nothing, and with those that runtime/placement.c chooses. */

#ifdef PQFARM_KEM

static int PQFARM_ROW(keypair)(void) {
    return PQFARM_API(crypto_kem_keypair)(PQFARM_AT(pqfarm_public_key, PQFARM_PUBLIC_KEY),
                                          PQFARM_AT(pqfarm_secret_key, PQFARM_SECRET_KEY));
}

static int PQFARM_ROW(encaps)(void) {
    return PQFARM_API(crypto_kem_enc)(PQFARM_AT(pqfarm_ciphertext, PQFARM_CIPHERTEXT),
                                      PQFARM_AT(pqfarm_shared_secret, PQFARM_SHARED_SECRET),
                                      PQFARM_AT(pqfarm_public_key, PQFARM_PUBLIC_KEY));
}

static int PQFARM_ROW(decaps)(void) {
    return PQFARM_API(crypto_kem_dec)(PQFARM_AT(pqfarm_decapsulated, PQFARM_DECAPSULATED_SECRET),
                                      PQFARM_AT(pqfarm_ciphertext, PQFARM_CIPHERTEXT),
                                      PQFARM_AT(pqfarm_secret_key, PQFARM_SECRET_KEY));
}

#else

#ifndef PQFARM_ONLY_VERIFY
static int PQFARM_ROW(keypair)(void) {
    return PQFARM_API(crypto_sign_keypair)(PQFARM_AT(pqfarm_public_key, PQFARM_PUBLIC_KEY),
                                           PQFARM_AT(pqfarm_secret_key, PQFARM_SECRET_KEY));
}

static int PQFARM_ROW(sign)(void) {
    return PQFARM_API(crypto_sign)(PQFARM_AT(pqfarm_signed_message, PQFARM_SIGNED_MESSAGE),
                                   PQFARM_LENGTH_OUT, PQFARM_AT(pqfarm_message, PQFARM_MESSAGE),
                                   pqfarm_lengths[PQFARM_MESSAGE],
                                   PQFARM_AT(pqfarm_secret_key, PQFARM_SECRET_KEY));
}
#endif

static int PQFARM_ROW(verify)(void) {
    return PQFARM_API(crypto_sign_open)(
        PQFARM_AT(pqfarm_opened_message, PQFARM_OPENED_MESSAGE), PQFARM_LENGTH_OUT,
        PQFARM_AT(pqfarm_signed_message, PQFARM_SIGNED_MESSAGE),
        pqfarm_lengths[PQFARM_SIGNED_MESSAGE], PQFARM_AT(pqfarm_public_key, PQFARM_PUBLIC_KEY));
}

#endif

#undef PQFARM_ROW
#undef PQFARM_AT
