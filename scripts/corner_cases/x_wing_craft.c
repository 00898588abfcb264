/* The edges of X25519 (RFC 7748, sections 5 and 6.1), as X-Wing meets them. The combiner hashes a
 * point as it was sent, so code must neither reduce it nor clear its top bit there. */
#include <string.h>

#include "api.h"
#include "cases.h"
#include "encode.h"
#include "fips202.h"
#include "scalar.h"

enum { LAST = X25519_BYTES - 1, LOW_BYTE_OF_P = 0xED };

static const uint8_t zeros[X25519_BYTES], base[X25519_BYTES] = {9};
static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES];
static uint8_t ciphertext[CRYPTO_CIPHERTEXTBYTES];

/* ML-KEM's part is all zeros, which it rejects implicitly. The secret still depends on the point.
 */
static void print_ciphertext(const uint8_t point[X25519_BYTES]) {
    memcpy(ciphertext + MLKEM_CIPHERTEXT_BYTES, point, X25519_BYTES);
    print_field("sk", sk, sizeof sk);
    print_field("ct", ciphertext, sizeof ciphertext);
}

/* RFC 7748 lets code refuse a point of small order, and the draft does not forbid that. */
static void craft_point(const uint8_t point[X25519_BYTES], bool is_small, const char *words) {
    uint8_t product[X25519_BYTES];
    require((x25519_agree(product, point, base) != 0) == is_small, words);
    memcpy(pk + MLKEM_EK_BYTES, point, X25519_BYTES);
    print_field("pk", pk, sizeof pk);
    print_case("encaps", is_small, "a public key whose X25519 point is %s", words);
    print_ciphertext(point);
    print_case("decaps", is_small, "a ciphertext whose X25519 point is %s", words);
}

static void craft_beside_p(int offset, bool is_small, const char *words) {
    uint8_t point[X25519_BYTES];
    memset(point, 0xFF, sizeof point);
    point[0] = (uint8_t)(LOW_BYTE_OF_P + offset);
    point[LAST] = 0x7F;
    craft_point(point, is_small, words);
}

/* a^(L - 2) modulo L, the order of the base point. */
static void invert(uint8_t inverse[SCALAR_BYTES], const uint8_t a[SCALAR_BYTES]) {
    static const uint8_t exponent[SCALAR_BYTES] = {0xEB, 0xD3, 0xF5, 0x5C, 0x1A,         0x63,
                                                   0x12, 0x58, 0xD6, 0x9C, 0xF7,         0xA2,
                                                   0xDE, 0xF9, 0xDE, 0x14, [LAST] = 0x10};
    memcpy(inverse, (uint8_t[SCALAR_BYTES]){1}, SCALAR_BYTES);
    for (unsigned bit = 8 * SCALAR_BYTES; bit-- > 0;) {
        scalar_multiply_add(inverse, inverse, inverse, zeros);
        if (exponent[bit / 8] >> bit % 8 & 1) {
            scalar_multiply_add(inverse, inverse, a, zeros);
        }
    }
}

/* Only a product below 19 has two forms of 255 bits, so only it shows that the last reduction is
 * missing. The point is the base over the key's scalar k: that is 8 / (8k) times the base. */
static void craft_small_product(void) {
    uint8_t seeds[2 * MLKEM_SEED_BYTES + X25519_BYTES], *k = seeds + 2 * MLKEM_SEED_BYTES;
    uint8_t eightfold[SCALAR_BYTES], scalar[SCALAR_BYTES], point[X25519_BYTES];
    for (uint32_t seed = 0; seed == 0 || scalar[LAST] >> 3 != 1; seed++) {
        use_seed(seed);
        crypto_kem_keypair((uint8_t[CRYPTO_PUBLICKEYBYTES]){0}, sk);
        shake256(seeds, sizeof seeds, sk, sizeof sk);
        k[0] &= 0xF8;
        k[LAST] = (k[LAST] & 0x7F) | 0x40;
        scalar_multiply_add(eightfold, k, (uint8_t[SCALAR_BYTES]){8}, zeros);
        invert(scalar, eightfold);
    }
    /* Its highest bit is 251, so clamping leaves eight times it as it is. */
    for (unsigned i = SCALAR_BYTES; i-- > 0;) {
        scalar[i] = (uint8_t)(scalar[i] << 3 | (i ? scalar[i - 1] >> 5 : 0));
    }
    x25519_agree(point, base, scalar);
    print_ciphertext(point);
    x25519_agree(scalar, point, k);
    require(memcmp(scalar, base, sizeof base) == 0, "a product of 9");
    print_case("decaps", false, "a ciphertext whose X25519 secret is 9, and not p + 9");
}

static void craft_largest_t(void) {
    poly f;
    for (unsigned n = 0; n < MLKEM_N; n++) {
        f.coefficients[n] = MLKEM_Q - 1;
    }
    for (unsigned i = 0; i < MLKEM_K; i++) {
        mlkem_encode(pk + i * MLKEM_POLY_BYTES, &f);
    }
    memcpy(pk + MLKEM_EK_BYTES, base, sizeof base);
    print_field("pk", pk, sizeof pk);
    print_case("encaps", false, "a valid public key whose t is q - 1 throughout");
}

void craft_cases(void) {
    static const uint8_t of_order_8[X25519_BYTES] = {
        0xE0, 0xEB, 0x7A, 0x7C, 0x3B, 0x41, 0xB8, 0xAE, 0x16, 0x56, 0xE3,
        0xFA, 0xF1, 0x9F, 0xC4, 0x6A, 0xDA, 0x09, 0x8D, 0xEB, 0x9C, 0x32,
        0xB1, 0xFD, 0x86, 0x62, 0x05, 0x16, 0x5F, 0x49, 0xB8, 0x00};
    craft_small_product();
    craft_point((uint8_t[X25519_BYTES]){2}, false, "2, which is on the twist");
    craft_point((uint8_t[X25519_BYTES]){9, [LAST] = 0x80}, false, "9 with its top bit set");
    craft_beside_p(-2, false, "p - 2");
    craft_beside_p(2, false, "p + 2, which is not reduced");
    craft_beside_p(18, false, "2^255 - 1, which is not reduced");
    craft_point(zeros, true, "0, of small order");
    craft_beside_p(1, true, "p + 1, of small order");
    craft_point(of_order_8, true, "of order 8");
    craft_largest_t();
    print_flip(8 * CRYPTO_CIPHERTEXTBYTES - 1);
    print_case("keypair encaps decaps", false,
               "a ciphertext whose X25519 point has had its top bit set");
}
