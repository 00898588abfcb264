/* OpenSSL's interface to any hash. Each function returns 1, or 0 if it refuses. */
#include "digests.h"

EVP_MD_CTX *EVP_MD_CTX_new(void) {
    return calloc(1, sizeof(EVP_MD_CTX));
}

int EVP_MD_CTX_reset(EVP_MD_CTX *context) {
    if (context) {
        OPENSSL_cleanse(context, sizeof *context);
    }
    return 1;
}

void EVP_MD_CTX_free(EVP_MD_CTX *context) {
    EVP_MD_CTX_reset(context);
    free(context);
}

int EVP_MD_CTX_copy_ex(EVP_MD_CTX *copy, const EVP_MD_CTX *context) {
    *copy = *context;
    return 1;
}

EVP_MD_CTX *EVP_MD_CTX_dup(const EVP_MD_CTX *context) {
    EVP_MD_CTX *copy = EVP_MD_CTX_new();
    return copy && EVP_MD_CTX_copy_ex(copy, context) ? copy : NULL;
}

int EVP_MD_get_size(const EVP_MD *digest) {
    return (int)digest->length;
}

int EVP_DigestInit_ex(EVP_MD_CTX *context, const EVP_MD *digest, void *engine) {
    context->digest = digest ? digest : context->digest;
    if (engine || !context->digest) {
        return 0;
    }
    context->phase = ABSORBING;
    context->digest->start(context);
    return 1;
}

int EVP_DigestUpdate(EVP_MD_CTX *context, const void *input, size_t length) {
    if (!context->digest || context->phase != ABSORBING) {
        return 0;
    }
    context->digest->absorb(context, input, length);
    return 1;
}

static int finish(EVP_MD_CTX *context, unsigned char *output, size_t length) {
    if (context->phase != ABSORBING) {
        return 0;
    }
    context->digest->extract(context, output, length);
    context->phase = FINISHED;
    return 1;
}

int EVP_DigestFinal_ex(EVP_MD_CTX *context, unsigned char *output, unsigned *length) {
    if (context->digest && length) {
        *length = context->digest->length;
    }
    return context->digest && finish(context, output, context->digest->length);
}

int EVP_DigestFinalXOF(EVP_MD_CTX *context, unsigned char *output, size_t length) {
    return context->digest && context->digest->is_extendable && finish(context, output, length);
}

int EVP_DigestSqueeze(EVP_MD_CTX *context, unsigned char *output, size_t length) {
    if (!context->digest || !context->digest->is_extendable || context->phase == FINISHED) {
        return 0;
    }
    context->digest->extract(context, output, length);
    context->phase = SQUEEZING;
    return 1;
}

int EVP_Digest(const void *input, size_t length, unsigned char *output, unsigned *output_length,
               const EVP_MD *digest, void *engine) {
    EVP_MD_CTX context;
    context.digest = NULL;
    return EVP_DigestInit_ex(&context, digest, engine) &&
           EVP_DigestUpdate(&context, input, length) &&
           EVP_DigestFinal_ex(&context, output, output_length);
}
