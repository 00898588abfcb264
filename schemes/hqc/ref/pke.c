#include "pke.h"

#include "bit_packing.h"
#include "reed_muller.h"
#include "reed_solomon.h"
#include "sample.h"
#include "secret.h"

/* Stores pair[0] + h pair[1]: that is s of (x, y), and u of (r1, r2). */
static void store_syndrome(uint8_t *bytes, dense_vector room, const uint8_t *h_seed,
                           const sparse_vector pair[2]) {
    shake256incctx stream;
    start_expanding(&stream, h_seed);
    hqc_sample_dense(room, &stream);
    hqc_multiply(room, &pair[1]);
    hqc_add_sparse(room, &pair[0]);
    hqc_store(bytes, room, HQC_VECTOR_BYTES);
}

void hqc_pke_keygen(uint8_t *pk, const uint8_t *secret_seed) {
    sparse_vector xy[SECRETS];
    dense_vector s;
    expand_key(xy, secret_seed);
    store_syndrome(pk + HQC_SEED_BYTES, s, pk, xy);
    wipe(xy, sizeof xy);
}

void hqc_pke_encrypt(uint8_t *ciphertext, const uint8_t *pk, const uint8_t *message,
                     const uint8_t *theta) {
    sparse_vector noise[NOISES];
    dense_vector v;
    expand_noise(noise, theta);
    store_syndrome(ciphertext, v, pk, noise);

    /* v = s r2 + e + the message's codeword, cut to the length of that. */
    uint8_t outer[HQC_N1];
    hqc_load(v, pk + HQC_SEED_BYTES);
    hqc_multiply(v, &noise[R2]);
    hqc_add_sparse(v, &noise[E]);
    hqc_reed_solomon_encode(outer, message);
    for (size_t i = 0; i < HQC_N1; i++) {
        hqc_reed_muller_add(v + i * HQC_BLOCK_WORDS, outer[i]);
    }
    hqc_store(ciphertext + HQC_VECTOR_BYTES, v, HQC_CODEWORD_BYTES);
    wipe(noise, sizeof noise);
    wipe(outer, sizeof outer);
}

/* v - u y is the codeword plus x r2 + r1 y + e, which is light enough to correct. */
void hqc_pke_decrypt(uint8_t *message, const uint8_t *secret_seed, const uint8_t *ciphertext) {
    sparse_vector xy[SECRETS];
    dense_vector noisy;
    expand_key(xy, secret_seed);
    hqc_load(noisy, ciphertext);
    hqc_multiply(noisy, &xy[Y]);
    for (size_t i = 0; i < HQC_CODEWORD_BYTES / 4; i++) {
        noisy[i] ^= load_32(ciphertext + HQC_VECTOR_BYTES + 4 * i);
    }

    uint8_t outer[HQC_N1];
    for (size_t i = 0; i < HQC_N1; i++) {
        outer[i] = hqc_reed_muller_decode(noisy + i * HQC_BLOCK_WORDS);
    }
    hqc_reed_solomon_decode(message, outer);
    wipe(xy, sizeof xy);
    wipe(noisy, sizeof noisy);
    wipe(outer, sizeof outer);
}
