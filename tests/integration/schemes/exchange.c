/* One exchange of any scheme, and then one more call for each of three altered bytes.
 *
 *     exchange MESSAGE [START END]...
 *
 * Each output is a line `name hex`. The line `random N` asks for N bytes on standard input.
 * Those bytes, and the given ranges of the secret key, are marked as undefined, so that valgrind
 * reports each branch or address that depends on one. Buffers have their exact sizes, so that
 * AddressSanitizer sees a step past one. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <valgrind/memcheck.h>

#include "api.h"
#include "crypto_declassify.h"
#include "randombytes.h"

static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES];

int randombytes(uint8_t *output, size_t length) {
    printf("random %zu\n", length);
    fflush(stdout);
    int status = fread(output, 1, length, stdin) == length ? 0 : -1;
    (void)VALGRIND_MAKE_MEM_UNDEFINED(output, length);
    return status;
}

void crypto_declassify(const void *data, size_t length) {
    (void)VALGRIND_MAKE_MEM_DEFINED(data, length);
}

static void publish(const char *name, const uint8_t *data, size_t length) {
    crypto_declassify(data, length);
    printf("%s ", name);
    for (size_t i = 0; i < length; i++) {
        putchar("0123456789abcdef"[data[i] >> 4]);
        putchar("0123456789abcdef"[data[i] & 15]);
    }
    putchar('\n');
}

static void require(int holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "%s\n", what);
        exit(1);
    }
}

/* Flips the top bit, where padding is, of the first, middle or last byte. */
static void alter(uint8_t *data, size_t length, size_t which) {
    data[(length - 1) * which / 2] ^= 0x80;
}

#ifdef CRYPTO_CIPHERTEXTBYTES

static void exchange(const uint8_t *message, size_t length) {
    (void)message, (void)length;
    uint8_t ct[CRYPTO_CIPHERTEXTBYTES], sent[CRYPTO_BYTES], received[CRYPTO_BYTES];
    require(crypto_kem_enc(ct, sent, pk) == 0, "encaps failed");
    publish("ct", ct, sizeof ct);
    publish("ss", sent, sizeof sent);
    require(crypto_kem_dec(received, ct, sk) == 0, "decaps failed");
    publish("received", received, sizeof received);
    require(memcmp(sent, received, sizeof sent) == 0, "the shared secrets differ");

    const char *names[] = {"first-altered", "middle-altered", "last-altered"};
    for (size_t which = 0; which < 3; which++) {
        alter(ct, sizeof ct, which);
        require(crypto_kem_dec(received, ct, sk) == ON_ALTERED, "rejection returned another value");
        publish(names[which], received, sizeof received);
        alter(ct, sizeof ct, which);
    }
}

#define crypto_keypair crypto_kem_keypair
#else

static void exchange(const uint8_t *message, size_t length) {
    uint8_t sm[CRYPTO_BYTES + length], opened[CRYPTO_BYTES + length];
    size_t sm_length, opened_length;
    require(crypto_sign(sm, &sm_length, message, length, sk) == 0, "sign failed");
    publish("sm", sm, sm_length);
    require(crypto_sign_open(opened, &opened_length, sm, sm_length, pk) == 0, "verify failed");
    require(opened_length == length && memcmp(opened, message, length) == 0, "another message");

    for (size_t which = 0; which < 3; which++) {
        alter(sm, sm_length, which);
        require(crypto_sign_open(opened, &opened_length, sm, sm_length, pk) != 0, "a forgery");
        alter(sm, sm_length, which);
    }
}

#define crypto_keypair crypto_sign_keypair
#endif

int main(int argc, char **argv) {
    size_t length = strlen(argv[1]) / 2;
    uint8_t *message = malloc(length);
    for (size_t i = 0; i < length; i++) {
        require(sscanf(argv[1] + 2 * i, "%2hhx", &message[i]) == 1, "MESSAGE is not hexadecimal");
    }
    require(crypto_keypair(pk, sk) == 0, "keypair failed");
    publish("pk", pk, sizeof pk);
    publish("sk", sk, sizeof sk);
    for (int i = 2; i + 1 < argc; i += 2) {
        (void)VALGRIND_MAKE_MEM_UNDEFINED(sk + atoi(argv[i]), atoi(argv[i + 1]) - atoi(argv[i]));
    }
    exchange(message, length);
    free(message);
    return 0;
}
