/* Watches key generation and encapsulation for the edges of FIPS 203. Decryption's are crafted. */
#include <string.h>

#include "api.h"
#include "encode.h"
#include "field.h"
#include "fips202.h"
#include "search.h"

__typeof__(mlkem_encode) __real_mlkem_encode;
__typeof__(mlkem_compress) __real_mlkem_compress;

/* Three blocks hold this many 12-bit draws. That is nearly always enough, so code is built on it.
 */
enum { USUAL_DRAWS = 3 * SHAKE128_RATE * 2 / 3 };

static unsigned encoded, most_draws, longest_run, refills;

/* Algorithm 7. */
static void watch_matrix_entry(const uint8_t *rho, uint8_t row, uint8_t column) {
    uint8_t seed[MLKEM_SEED_BYTES + 2], stream[4 * SHAKE128_RATE];
    memcpy(seed, rho, MLKEM_SEED_BYTES);
    seed[MLKEM_SEED_BYTES] = column;
    seed[MLKEM_SEED_BYTES + 1] = row;
    shake128(stream, sizeof stream, seed, sizeof seed);
    unsigned drawn = 0;
    for (unsigned kept = 0, run = 0; kept < MLKEM_N && drawn < sizeof stream * 2 / 3; drawn++) {
        const uint8_t *at = stream + drawn * 3 / 2;
        unsigned draw = (unsigned)(at[0] | at[1] << 8) >> (drawn % 2 * 4) & 0xFFF;
        /* The last coefficients are where vector code hands over to a scalar loop. */
        if (kept == MLKEM_N - 1 && (draw == MLKEM_Q - 1 || draw == MLKEM_Q)) {
            note(true, "SampleNTT draws %s as d%u, for a last coefficient",
                 draw == MLKEM_Q ? "q" : "q - 1", drawn % 2 + 1);
        }
        if (drawn >= USUAL_DRAWS) {
            note(draw == MLKEM_Q - 1, "SampleNTT draws q - 1 from a fourth block");
            note(draw == MLKEM_Q, "SampleNTT draws q from a fourth block");
        }
        run = draw < MLKEM_Q ? 0 : run + 1;
        kept += !run;
        longest_run = run > longest_run ? run : longest_run;
    }
    note(drawn == USUAL_DRAWS - 1, "SampleNTT ends one draw before the end of its third block");
    note(drawn == USUAL_DRAWS, "SampleNTT ends on the last draw of its third block");
    note(drawn == USUAL_DRAWS + 1, "SampleNTT needs one draw of a fourth block");
    note(drawn > USUAL_DRAWS && row == MLKEM_K - 1 && column == MLKEM_K - 1,
         "SampleNTT needs a fourth block for the last entry of the matrix");
    refills += drawn > USUAL_DRAWS;
    most_draws = drawn > most_draws ? drawn : most_draws;
}

/* Algorithm 5. Key generation encodes a row of t, and then one of s. */
void __wrap_mlkem_encode(uint8_t bytes[MLKEM_POLY_BYTES], const poly *f) {
    const char *name = encoded++ % 2 ? "s" : "t";
    unsigned zeros = 0, largest = 0;
    for (unsigned n = 0; n < MLKEM_N; n++) {
        zeros += barrett_reduce(f->coefficients[n]) == 0;
        largest += barrett_reduce(f->coefficients[n]) == MLKEM_Q - 1;
    }
    note(zeros && largest, "a polynomial of the key's %s holds both 0 and q - 1", name);
    __real_mlkem_encode(bytes, f);
}

/* Equation 4.7. As q is odd there is no tie, but one residue lies nearest to it on each side. */
void __wrap_mlkem_compress(uint8_t *bytes, const poly *f, unsigned d) {
    const unsigned first_to_wrap = MLKEM_Q - ((unsigned)MLKEM_Q >> (d + 1));
    for (unsigned n = 0; n < MLKEM_N; n++) {
        unsigned x = barrett_reduce(f->coefficients[n]), remainder = (x << d) % MLKEM_Q;
        const char *how = remainder == MLKEM_Q / 2       ? "only just rounds down"
                          : remainder == MLKEM_Q / 2 + 1 ? "only just rounds up"
                          : x == first_to_wrap - 1       ? "is the last that does not wrap to 0"
                          : x == first_to_wrap           ? "is the first that wraps to 0"
                          : x == MLKEM_Q - 1             ? "is the largest residue"
                          : x == 0                       ? "is the smallest residue"
                                                         : NULL;
        if (how) {
            note(true, "Compress_%u meets %u, which %s", d, x, how);
        }
    }
    __real_mlkem_compress(bytes, f, d);
}

unsigned probe_exchange(const uint8_t *message, size_t length) {
    (void)message, (void)length;
    uint8_t ek[CRYPTO_PUBLICKEYBYTES], dk[CRYPTO_SECRETKEYBYTES];
    uint8_t ciphertext[CRYPTO_CIPHERTEXTBYTES], secret[CRYPTO_BYTES];
    most_draws = longest_run = refills = 0;
    crypto_kem_keypair(ek, dk);
    crypto_kem_enc(ciphertext, secret, ek);
    for (uint8_t entry = 0; entry < MLKEM_K * MLKEM_K; entry++) {
        watch_matrix_entry(ek + MLKEM_VECTOR_BYTES, entry / MLKEM_K, entry % MLKEM_K);
    }
    note_record((most_draws + 1) / 2 * 3, "SampleNTT needs {} bytes for one polynomial");
    note_record(longest_run, "SampleNTT rejects {} draws in a row");
    note_record(refills, "{} entries of the matrix need a fourth block");
    return 0;
}
