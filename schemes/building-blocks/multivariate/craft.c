/* Signatures that nearly meet their target, for a verifier that compares only a part of it. */
#include "craft.h"

#ifdef PQFARM_CRAFTING

#include "equation.h"
#include "vectors.h"

/* In the order of the manifests' lists. */
enum { ONE_EQUATION, TWO_THAT_CANCEL, FLAWS };

/* The second kind has its differences 1, 2, 4, 8 and 16 bytes apart. */
static const unsigned positions[FLAWS] = {MQ_M, 5};

int crypto_sign_crafted(uint8_t *signed_message, size_t *signed_length, const uint8_t *message,
                        size_t length, const uint8_t *sk, unsigned flaw, unsigned position) {
    *signed_length = 0;
    if (flaw >= FLAWS || position >= positions[flaw]) {
        return -1;
    }
    uint8_t residual[ENTRY_BYTES] = {0};
    if (flaw == ONE_EQUATION) {
        add_element(residual, position, 1u << position / ELEMENTS_PER_BYTE % FIELD_BITS);
    } else {
        residual[0] = residual[1u << position] = 1;
    }
    uint8_t *attached = signed_message + (MESSAGE_COMES_FIRST ? 0 : SIGNATURE_BYTES);
    uint8_t *signature = signed_message + (MESSAGE_COMES_FIRST ? length : 0);
    memmove(attached, message, length);
    if (sign_with_residual(signature, residual, attached, length, sk) != 0) {
        return -1;
    }
    *signed_length = SIGNATURE_BYTES + length;
    return 0;
}

#endif
