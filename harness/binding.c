/* Binds one implementation to the harness. This is the only file that sees api.h.
 *
 *   PQFARM_KEM or PQFARM_SIGNATURE   which API it has
 *   PQFARM_ONLY_VERIFY               binds verification alone, with no secret key
 *   PQFARM_STATEFUL                  signing changes the secret key
 *   PQFARM_MAX_MESSAGE               the longest message to sign
 *   PQFARM_NAMESPACE                 the prefix of its functions and sizes, if any
 *   PQFARM_OPTIONAL_ROWS             the rows of those in optional_calls.h to bind too
 *
 * Every name here has our prefix, because api.h may define any other as a macro. */
#include "runtime/binding.h"

#include "api.h"

#if defined(PQFARM_KEM) == defined(PQFARM_SIGNATURE)
#error "Define either PQFARM_KEM or PQFARM_SIGNATURE."
#endif

#ifndef PQFARM_MAX_MESSAGE
#define PQFARM_MAX_MESSAGE 3300 /* the longest in NIST's known-answer files */
#endif

#ifdef PQFARM_NAMESPACE
#define PQFARM_PASTE(prefix, name) prefix##name
#define PQFARM_JOIN(prefix, name) PQFARM_PASTE(prefix, name)
#define PQFARM_API(name) PQFARM_JOIN(PQFARM_NAMESPACE, name)
#else
#define PQFARM_API(name) name
#endif

#define PQFARM_STORAGE(name, size)                                                                 \
    static uint8_t name[PQFARM_GUARD + (size) + PQFARM_GUARD] __attribute__((aligned(32)))
#define PQFARM_BYTES(storage) (storage + PQFARM_GUARD)
#define PQFARM_BUFFER(storage) {PQFARM_BYTES(storage), sizeof storage - 2 * PQFARM_GUARD}

PQFARM_STORAGE(pqfarm_public_key, PQFARM_API(CRYPTO_PUBLICKEYBYTES));
#ifdef PQFARM_ONLY_VERIFY
PQFARM_STORAGE(pqfarm_secret_key, 0);
#else
PQFARM_STORAGE(pqfarm_secret_key, PQFARM_API(CRYPTO_SECRETKEYBYTES));
#endif

#ifdef PQFARM_OPTIONAL_ROWS
PQFARM_STORAGE(pqfarm_context, PQFARM_MAX_CONTEXT);
#endif

#ifdef PQFARM_KEM

PQFARM_STORAGE(pqfarm_ciphertext, PQFARM_API(CRYPTO_CIPHERTEXTBYTES));
PQFARM_STORAGE(pqfarm_shared_secret, PQFARM_API(CRYPTO_BYTES));
PQFARM_STORAGE(pqfarm_decapsulated, PQFARM_API(CRYPTO_BYTES));

#define PQFARM_KIND PQFARM_KIND_KEM
#define PQFARM_ROWS PQFARM_KEM_ROWS

#else

PQFARM_STORAGE(pqfarm_message, PQFARM_MAX_MESSAGE);
PQFARM_STORAGE(pqfarm_signed_message, PQFARM_MAX_MESSAGE + PQFARM_API(CRYPTO_BYTES));
/* The API lets crypto_sign_open write as many bytes as the signed message has. */
PQFARM_STORAGE(pqfarm_opened_message, PQFARM_MAX_MESSAGE + PQFARM_API(CRYPTO_BYTES));

/* A void pointer suits both `size_t *` and `unsigned long long *`. */
#define PQFARM_LENGTH_OUT ((void *)&pqfarm_reported_length)

#define PQFARM_KIND PQFARM_KIND_SIGNATURE
#ifdef PQFARM_ONLY_VERIFY
#define PQFARM_ROWS PQFARM_VERIFY_ROWS
#else
#define PQFARM_ROWS PQFARM_SIGNATURE_ROWS
#endif

#endif

#define PQFARM_ROW(name) pqfarm_##name
#define PQFARM_AT(storage, id) PQFARM_BYTES(storage)
#include "nist_calls.h"

#define PQFARM_ROW(name) pqfarm_placed_##name
#define PQFARM_AT(storage, id) pqfarm_places[id]
#include "nist_calls.h"

pqfarm_function *const pqfarm_placed_functions[] = {
#ifdef PQFARM_KEM
    [PQFARM_KEYPAIR] = pqfarm_placed_keypair,
    [PQFARM_ENCAPS] = pqfarm_placed_encaps,
    [PQFARM_DECAPS] = pqfarm_placed_decaps,
#elif defined(PQFARM_ONLY_VERIFY)
    [PQFARM_VERIFY] = pqfarm_placed_verify,
#else
    [PQFARM_KEYPAIR] = pqfarm_placed_keypair,
    [PQFARM_SIGN] = pqfarm_placed_sign,
    [PQFARM_VERIFY] = pqfarm_placed_verify,
#endif
};

#ifdef PQFARM_OPTIONAL_ROWS
#include "optional_calls.h"
#endif

static const struct pqfarm_row pqfarm_rows[] = {
    PQFARM_ROWS
#ifdef PQFARM_OPTIONAL_ROWS
        PQFARM_OPTIONAL_ROWS PQFARM_OFFERED_ROWS
#endif
    {0},
};

#ifdef PQFARM_STATEFUL
static uint8_t pqfarm_kept_key[sizeof pqfarm_secret_key];
#else
#define pqfarm_kept_key NULL
#endif

const struct pqfarm_binding pqfarm_binding = {
    PQFARM_KIND,
    pqfarm_rows,
    {
        [PQFARM_PUBLIC_KEY] = PQFARM_BUFFER(pqfarm_public_key),
        [PQFARM_SECRET_KEY] = PQFARM_BUFFER(pqfarm_secret_key),
#ifdef PQFARM_KEM
        [PQFARM_CIPHERTEXT] = PQFARM_BUFFER(pqfarm_ciphertext),
        [PQFARM_SHARED_SECRET] = PQFARM_BUFFER(pqfarm_shared_secret),
        [PQFARM_DECAPSULATED_SECRET] = PQFARM_BUFFER(pqfarm_decapsulated),
#else
        [PQFARM_MESSAGE] = PQFARM_BUFFER(pqfarm_message),
        [PQFARM_SIGNED_MESSAGE] = PQFARM_BUFFER(pqfarm_signed_message),
        [PQFARM_OPENED_MESSAGE] = PQFARM_BUFFER(pqfarm_opened_message),
#endif
#ifdef PQFARM_OPTIONAL_ROWS
        [PQFARM_CONTEXT] = PQFARM_BUFFER(pqfarm_context),
#endif
    },
    pqfarm_kept_key,
};
