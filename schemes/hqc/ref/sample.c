#include "sample.h"

#include "bit_packing.h"
#include "residues.h"

/* Sendrier's sampler, which never rejects: position i is drawn from [i, n), and becomes i itself
 * if a later position has the same value. */
void hqc_sample_sparse(sparse_vector *v, size_t weight, shake256incctx *stream) {
    /* The stream is consumed eight bytes at a time. */
    uint8_t bytes[4 * (HQC_NOISE_WEIGHT + 1)];
    shake256_inc_squeeze(bytes, 4 * (weight + (weight & 1)), stream);
    v->weight = weight;
    for (uint32_t i = (uint32_t)weight; i-- > 0;) {
        uint32_t position = i + residue(load_32(bytes + 4 * i), MODULUS(HQC_N - i)), taken = 0;
        for (size_t later = i + 1; later < weight; later++) {
            taken |= mask_if_equal(position, v->positions[later]);
        }
        v->positions[i] = choose(taken, i, position);
    }
    wipe(bytes, sizeof bytes);
}
