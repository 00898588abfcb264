/* SHA-2, SHA-3, SHAKE, and AES encryption in ECB and CTR. See opensslv.h. */
#ifndef PQFARM_OPENSSL_EVP_H
#define PQFARM_OPENSSL_EVP_H

#include "crypto.h"

#define EVP_MAX_MD_SIZE 64
#define EVP_MAX_BLOCK_LENGTH 32

typedef struct pqfarm_digest EVP_MD;
typedef struct pqfarm_digest_context EVP_MD_CTX;
typedef struct pqfarm_cipher EVP_CIPHER;
typedef struct pqfarm_cipher_context EVP_CIPHER_CTX;

const EVP_MD *PQFARM_OPENSSL(EVP_sha224, void), *PQFARM_OPENSSL(EVP_sha256, void);
const EVP_MD *PQFARM_OPENSSL(EVP_sha384, void), *PQFARM_OPENSSL(EVP_sha512, void);
const EVP_MD *PQFARM_OPENSSL(EVP_sha3_224, void), *PQFARM_OPENSSL(EVP_sha3_256, void);
const EVP_MD *PQFARM_OPENSSL(EVP_sha3_384, void), *PQFARM_OPENSSL(EVP_sha3_512, void);
const EVP_MD *PQFARM_OPENSSL(EVP_shake128, void), *PQFARM_OPENSSL(EVP_shake256, void);

EVP_MD_CTX *PQFARM_OPENSSL(EVP_MD_CTX_new, void);
EVP_MD_CTX *PQFARM_OPENSSL(EVP_MD_CTX_dup, const EVP_MD_CTX *context);
void PQFARM_OPENSSL(EVP_MD_CTX_free, EVP_MD_CTX *context);
int PQFARM_OPENSSL(EVP_MD_CTX_reset, EVP_MD_CTX *context);
int PQFARM_OPENSSL(EVP_MD_CTX_copy_ex, EVP_MD_CTX *copy, const EVP_MD_CTX *context);
int PQFARM_OPENSSL(EVP_MD_get_size, const EVP_MD *digest);
int PQFARM_OPENSSL(EVP_DigestInit_ex, EVP_MD_CTX *context, const EVP_MD *digest, void *engine);
int PQFARM_OPENSSL(EVP_DigestUpdate, EVP_MD_CTX *context, const void *input, size_t length);
int PQFARM_OPENSSL(EVP_DigestFinal_ex, EVP_MD_CTX *context, unsigned char *output,
                   unsigned *length);
int PQFARM_OPENSSL(EVP_DigestFinalXOF, EVP_MD_CTX *context, unsigned char *output, size_t length);
int PQFARM_OPENSSL(EVP_DigestSqueeze, EVP_MD_CTX *context, unsigned char *output, size_t length);
int PQFARM_OPENSSL(EVP_Digest, const void *input, size_t length, unsigned char *output,
                   unsigned *output_length, const EVP_MD *digest, void *engine);

#define EVP_MD_CTX_create EVP_MD_CTX_new
#define EVP_MD_CTX_destroy EVP_MD_CTX_free
#define EVP_MD_CTX_init EVP_MD_CTX_reset
#define EVP_MD_CTX_copy EVP_MD_CTX_copy_ex
#define EVP_MD_size EVP_MD_get_size
#define EVP_DigestInit(context, digest) EVP_DigestInit_ex(context, digest, NULL)
#define EVP_DigestInit_ex2 EVP_DigestInit_ex
#define EVP_DigestFinal EVP_DigestFinal_ex

const EVP_CIPHER *PQFARM_OPENSSL(EVP_aes_128_ecb, void), *PQFARM_OPENSSL(EVP_aes_128_ctr, void);
const EVP_CIPHER *PQFARM_OPENSSL(EVP_aes_192_ecb, void), *PQFARM_OPENSSL(EVP_aes_192_ctr, void);
const EVP_CIPHER *PQFARM_OPENSSL(EVP_aes_256_ecb, void), *PQFARM_OPENSSL(EVP_aes_256_ctr, void);

EVP_CIPHER_CTX *PQFARM_OPENSSL(EVP_CIPHER_CTX_new, void);
void PQFARM_OPENSSL(EVP_CIPHER_CTX_free, EVP_CIPHER_CTX *context);
int PQFARM_OPENSSL(EVP_CIPHER_CTX_reset, EVP_CIPHER_CTX *context);
int PQFARM_OPENSSL(EVP_CIPHER_CTX_set_padding, EVP_CIPHER_CTX *context, int pads);
/* Each of `cipher`, `key` and `counter` that is null stays as it was. */
int PQFARM_OPENSSL(EVP_EncryptInit_ex, EVP_CIPHER_CTX *context, const EVP_CIPHER *cipher,
                   void *engine, const unsigned char *key, const unsigned char *counter);
int PQFARM_OPENSSL(EVP_EncryptInit, EVP_CIPHER_CTX *context, const EVP_CIPHER *cipher,
                   const unsigned char *key, const unsigned char *counter);
int PQFARM_OPENSSL(EVP_EncryptUpdate, EVP_CIPHER_CTX *context, unsigned char *output, int *written,
                   const unsigned char *input, int length);
int PQFARM_OPENSSL(EVP_EncryptFinal_ex, EVP_CIPHER_CTX *context, unsigned char *output,
                   int *written);

#define EVP_CIPHER_CTX_init EVP_CIPHER_CTX_reset
#define EVP_CIPHER_CTX_cleanup EVP_CIPHER_CTX_reset
#define EVP_EncryptInit_ex2(context, cipher, key, counter, parameters)                             \
    EVP_EncryptInit_ex(context, cipher, parameters, key, counter)
#define EVP_EncryptFinal EVP_EncryptFinal_ex

#endif
