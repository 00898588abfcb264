/* The hash functions of SP 800-208: the first HASH_BYTES of SHA-256, or of SHAKE256. */
#ifndef HASH_STREAM_H
#define HASH_STREAM_H

#include <stddef.h>
#include <stdint.h>

#include "params.h"

#if PQFARM_HASH_IS_SHAKE
#include "fips202.h"
typedef shake256incctx hash_stream;
#else
#include "sha2.h"
typedef struct {
    sha256ctx blocks;
    uint8_t pending[64];
    size_t pending_length;
} hash_stream;
#endif

void hash_start(hash_stream *stream);
void hash_add(hash_stream *stream, const uint8_t *input, size_t length);
void hash_finish(uint8_t digest[HASH_BYTES], hash_stream *stream);

/* In one call. The digest may overlap the input. */
void hash(uint8_t digest[HASH_BYTES], const uint8_t *input, size_t length);

#endif
