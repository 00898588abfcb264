/* Watches HQC's samplers. The edges of decoding are crafted. */
#include "api.h"
#include "hqc_draws.h"
#include "search.h"

typedef enum { OF_X, OF_Y, OF_R1, OF_R2, OF_E } vector_name;

static const char *const names[] = {"x", "y", "r1", "r2", "e"};
static const vector_name order[2][5] = {{OF_X, OF_Y, OF_R1, OF_R2, OF_E},
                                        {OF_Y, OF_X, OF_R2, OF_E, OF_R1}};
static unsigned sampled, most_collisions, most_discards;

static bool holds(const sparse_vector *v, uint32_t position) {
    return place_among(position, v->positions, v->weight) < v->weight;
}

/* y and r2 are factors, and the others are added. Of e, only the length of a codeword is used. */
static void watch_positions(const sparse_vector *v) {
    vector_name name = order[IS_OF_2025][sampled++];
    note(name != OF_X && name != OF_R1 && holds(v, 0), "%s holds position 0", names[name]);
    note(name != OF_E && holds(v, HQC_N - 1), "%s holds position n - 1", names[name]);
    if (name == OF_E) {
        note(holds(v, 8 * HQC_CODEWORD_BYTES - 1), "e holds the last position of the codeword");
        note(holds(v, 8 * HQC_CODEWORD_BYTES), "e holds the first position that is cut off");
    }
}

__typeof__(hqc_sample_sparse) __real_hqc_sample_sparse;
void __wrap_hqc_sample_sparse(sparse_vector *v, size_t weight, shake256incctx *stream) {
    uint32_t drawn[HQC_NOISE_WEIGHT];
    peek_positions(drawn, weight, *stream);
    __real_hqc_sample_sparse(v, weight, stream);
    unsigned collisions = 0;
    for (size_t i = 0; i < weight; i++) {
        if (drawn[i] == v->positions[i]) {
            continue;
        }
        size_t other = place_among(drawn[i], v->positions, weight);
        bool is_third = place_among(drawn[i], drawn, i) < i;
        collisions++;
        note(i == 0, "a vector's first draw collides with a later one");
        note(other == i + 1, "a draw collides with the next");
        note(other == weight - 1, "a draw collides with a vector's last");
        note(i == weight - 2, "a vector's last two draws collide");
        note(is_third, "three draws of a vector collide");
        note(drawn[other] != drawn[i], "a draw collides with the replacement of a later one");
    }
    most_collisions = collisions > most_collisions ? collisions : most_collisions;
    watch_positions(v);
}

#if IS_OF_2025
__typeof__(hqc_sample_uniform) __real_hqc_sample_uniform;
void __wrap_hqc_sample_uniform(sparse_vector *v, shake256incctx *stream) {
    shake256incctx before = *stream;
    __real_hqc_sample_uniform(v, stream);
    uint32_t draws[MOST_DRAWS];
    unsigned count = (unsigned)peek_draws(draws, v, before), discards = count - HQC_KEY_WEIGHT;
    for (size_t i = 0, kept = 0; i < count; i++) {
        size_t place = place_among(draws[i] % HQC_N, v->positions, kept);
        if (draws[i] < HQC_DRAW_LIMIT && place < kept) {
            note(place == 0, "the key's sampler draws its first position again");
            note(place == kept - 1, "the key's sampler draws one position twice running");
            note(kept == HQC_KEY_WEIGHT - 1, "the key's sampler draws a repeat for its last place");
        }
        kept += draws[i] < HQC_DRAW_LIMIT && place == kept;
    }
    most_discards = discards > most_discards ? discards : most_discards;
    watch_positions(v);
}
#endif

/* Nothing that is watched depends on the ciphertext, whose arithmetic would take most time. */
__typeof__(hqc_multiply) __real_hqc_multiply;
void __wrap_hqc_multiply(dense_vector v, const sparse_vector *factor) {
    if (sampled == SECRETS) {
        __real_hqc_multiply(v, factor);
    }
}

void __wrap_hqc_add_sparse(dense_vector sum, const sparse_vector *term) {
    for (size_t i = 0; i < term->weight; i++) {
        sum[term->positions[i] / 32] ^= 1u << term->positions[i] % 32;
    }
}

unsigned probe_exchange(const uint8_t *message, size_t length) {
    (void)message, (void)length;
    uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES];
    uint8_t ciphertext[CRYPTO_CIPHERTEXTBYTES], secret[CRYPTO_BYTES];
    sampled = most_collisions = most_discards = 0;
    crypto_kem_keypair(pk, sk);
    crypto_kem_enc(ciphertext, secret, pk);
    note_record(most_collisions, "{} draws of one vector collide");
    if (IS_OF_2025) {
        note_record(most_discards, "the key's sampler discards {} draws for one vector");
    }
    return 0;
}
