/* Calls OpenSSL in pieces of awkward lengths, and prints all that comes back. */
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/aes.h>
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <string.h>

static const int pieces[] = {0, 1, 15, 16, 17, 31, 47, 64, 3, 128, 135, 168, 200, 0, 5};
enum { PIECES = sizeof pieces / sizeof *pieces };
static unsigned char input[1024], output[1024];

static void show(int status, size_t length) {
    printf("%d ", status);
    for (size_t i = 0; i < length; i++) {
        printf("%02x", output[i]);
    }
    puts("");
}

static void digest(const EVP_MD *kind, int is_extendable) {
    EVP_MD_CTX *context = EVP_MD_CTX_new(), *copy = EVP_MD_CTX_new();
    unsigned length;
    EVP_DigestInit_ex(context, kind, NULL);
    for (int i = 0; i < PIECES; i++) {
        EVP_DigestUpdate(context, input + i, (size_t)pieces[i]);
        EVP_MD_CTX_copy_ex(copy, context);
        if (is_extendable) {
            show(EVP_DigestFinalXOF(copy, output, 300), 300);
        } else {
            show(EVP_DigestFinal_ex(copy, output, NULL), (size_t)EVP_MD_size(kind));
        }
    }
    const int status = EVP_Digest(input, 300, output, &length, kind, NULL);
    show(status, length);
    EVP_MD_CTX_free(context);
    EVP_MD_CTX_free(copy);
}

static void cipher(const EVP_CIPHER *kind) {
    EVP_CIPHER_CTX *context = EVP_CIPHER_CTX_new();
    unsigned char counter[16];
    memset(counter, 0xFF, sizeof counter); /* so that the carry runs through all of it */
    counter[15] = 0xFD;
    int written, status;
    EVP_EncryptInit_ex(context, kind, NULL, NULL, NULL);
    for (int count = 0; count <= PIECES; count++) {
        /* A new key alone leaves the counter where it is. */
        EVP_EncryptInit_ex(context, NULL, NULL, input + count, count % 5 ? NULL : counter);
        EVP_CIPHER_CTX_set_padding(context, count % 2);
        for (int i = 0; i < count; i++) {
            status = EVP_EncryptUpdate(context, output, &written, input + i, pieces[i]);
            show(status, (size_t)written);
        }
        status = EVP_EncryptFinal_ex(context, output, &written);
        show(status, status ? (size_t)written : 0);
    }
    EVP_CIPHER_CTX_free(context);
}

#define OLD_DIGEST(NAME, CONTEXT)                                                                  \
    do {                                                                                           \
        CONTEXT context;                                                                           \
        NAME##_Init(&context);                                                                     \
        for (int i = 0; i < PIECES; i++) {                                                         \
            NAME##_Update(&context, input + i, (size_t)pieces[i]);                                 \
        }                                                                                          \
        show(NAME##_Final(output, &context), NAME##_DIGEST_LENGTH);                                \
        show(NAME(input, 119, output) == output, NAME##_DIGEST_LENGTH);                            \
    } while (0)

int main(void) {
    for (size_t i = 0; i < sizeof input; i++) {
        input[i] = (unsigned char)(i * i + i / 7);
    }
    const EVP_MD *digests[] = {EVP_shake128(), EVP_shake256(), EVP_sha224(),   EVP_sha256(),
                               EVP_sha384(),   EVP_sha512(),   EVP_sha3_224(), EVP_sha3_256(),
                               EVP_sha3_384(), EVP_sha3_512()};
    for (size_t i = 0; i < sizeof digests / sizeof *digests; i++) {
        digest(digests[i], i < 2);
    }
    const EVP_CIPHER *ciphers[] = {EVP_aes_128_ecb(), EVP_aes_192_ecb(), EVP_aes_256_ecb(),
                                   EVP_aes_128_ctr(), EVP_aes_192_ctr(), EVP_aes_256_ctr()};
    for (size_t i = 0; i < sizeof ciphers / sizeof *ciphers; i++) {
        cipher(ciphers[i]);
    }
    OLD_DIGEST(SHA224, SHA256_CTX);
    OLD_DIGEST(SHA256, SHA256_CTX);
    OLD_DIGEST(SHA384, SHA512_CTX);
    OLD_DIGEST(SHA512, SHA512_CTX);
    for (int bits = 128; bits <= 256; bits += 64) {
        AES_KEY key;
        const int status = AES_set_encrypt_key(input, bits, &key);
        AES_encrypt(input + 40, output, &key);
        show(status, AES_BLOCK_SIZE);
    }
    show(CRYPTO_memcmp(input, input, 9) == 0 && CRYPTO_memcmp(input, input + 1, 9) != 0, 0);
    OPENSSL_cleanse(output, 5);
    show(0, 8);
    return 0;
}
