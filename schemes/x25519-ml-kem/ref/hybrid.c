#include "api.h"

/* ML-KEM's own functions, under names that leave the API's to the hybrid. */
#define crypto_kem_keypair mlkem_keypair
#define crypto_kem_enc mlkem_encapsulate
#define crypto_kem_dec mlkem_decapsulate
#define crypto_kem_keypair_derand mlkem_keypair_derand
#define crypto_kem_enc_derand mlkem_encapsulate_derand
#include "kem.c"
#undef crypto_kem_keypair
#undef crypto_kem_enc
#undef crypto_kem_dec

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    if (mlkem_keypair(pk, sk) != 0) {
        return -1;
    }
    return x25519_keypair(pk + MLKEM_EK_BYTES, sk + MLKEM_DK_BYTES);
}

int crypto_kem_enc(uint8_t *ciphertext, uint8_t *shared_secret, const uint8_t *pk) {
    if (mlkem_encapsulate(ciphertext, shared_secret, pk) != 0) {
        return -1;
    }
    return x25519_encapsulate(ciphertext + MLKEM_CIPHERTEXT_BYTES, shared_secret + MLKEM_SEED_BYTES,
                              pk + MLKEM_EK_BYTES);
}

int crypto_kem_dec(uint8_t *shared_secret, const uint8_t *ciphertext, const uint8_t *sk) {
    if (mlkem_decapsulate(shared_secret, ciphertext, sk) != 0) {
        return -1;
    }
    return x25519_agree(shared_secret + MLKEM_SEED_BYTES, ciphertext + MLKEM_CIPHERTEXT_BYTES,
                        sk + MLKEM_DK_BYTES);
}
