/* What binding.c tells the rest of the harness about an implementation. The numbers are those of
 * docs/reference/protocol.md. */
#ifndef PQFARM_BINDING_H
#define PQFARM_BINDING_H

#include <stddef.h>
#include <stdint.h>

/* Bytes kept free on each side of every buffer. A multiple of their alignment, 32. */
#ifndef PQFARM_GUARD
#define PQFARM_GUARD 32
#endif

/* Room for a context of 255 bytes, with what FIPS 204 and 205 put round it. */
#define PQFARM_MAX_CONTEXT 288

enum pqfarm_kind { PQFARM_KIND_KEM, PQFARM_KIND_SIGNATURE };

enum pqfarm_operation {
    PQFARM_KEYPAIR,
    PQFARM_ENCAPS,
    PQFARM_DECAPS,
    PQFARM_SIGN,
    PQFARM_VERIFY,
    /* Those of optional_calls.h. A detached signature lies in the signed message's buffer. */
    PQFARM_SIGN_DETACHED,
    PQFARM_VERIFY_DETACHED,
    PQFARM_SIGN_IN_CONTEXT,
    PQFARM_VERIFY_IN_CONTEXT,
    PQFARM_SIGN_INTERNAL,
    PQFARM_VERIFY_INTERNAL,
    PQFARM_SIGN_MU,
    PQFARM_VERIFY_MU,
    PQFARM_SIGN_CRAFTED,
    PQFARM_TELL_NAME,
    PQFARM_OPERATIONS
};

#define PQFARM_REQUIRED_OPERATIONS PQFARM_SIGN_DETACHED

enum pqfarm_buffer_id {
    PQFARM_PUBLIC_KEY,
    PQFARM_SECRET_KEY,
    PQFARM_CIPHERTEXT,
    PQFARM_SHARED_SECRET,
    PQFARM_DECAPSULATED,
    PQFARM_MESSAGE,
    PQFARM_SIGNED_MESSAGE,
    PQFARM_OPENED_MESSAGE,
    PQFARM_CONTEXT,
    PQFARM_BUFFERS
};

struct pqfarm_buffer {
    uint8_t *bytes;
    uint32_t capacity;
};

/* Operations and buffers that this kind of scheme lacks are null. */
struct pqfarm_binding {
    enum pqfarm_kind kind;
    int (*operations[PQFARM_REQUIRED_OPERATIONS])(void);
    struct pqfarm_buffer buffers[PQFARM_BUFFERS];
};

extern const struct pqfarm_binding pqfarm_binding;

/* The bytes in use in each buffer, never more than its capacity. */
extern uint32_t pqfarm_lengths[PQFARM_BUFFERS];

/* Where sign and verify store their output's length. It is zeroed first and every target is
 * little-endian, so it reads right whether they store 32 bits or 64. */
extern unsigned long long pqfarm_reported_length;

/* What the agent last supplied as randomness, followed by zeros. */
const uint8_t *pqfarm_supplied_bytes(void);

#endif
