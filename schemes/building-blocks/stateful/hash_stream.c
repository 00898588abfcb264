#include "hash_stream.h"

#include <string.h>

#if PQFARM_HASH_IS_SHAKE

void hash_start(hash_stream *stream) {
    shake256_inc_init(stream);
}

void hash_add(hash_stream *stream, const uint8_t *input, size_t length) {
    shake256_inc_absorb(stream, input, length);
}

void hash_finish(uint8_t digest[HASH_BYTES], hash_stream *stream) {
    shake256_inc_finalize(stream);
    shake256_inc_squeeze(digest, HASH_BYTES, stream);
}

void hash(uint8_t digest[HASH_BYTES], const uint8_t *input, size_t length) {
    shake256(digest, HASH_BYTES, input, length);
}

#else

enum { BLOCK = 64, WHOLE_DIGEST = 32 };

void hash_start(hash_stream *stream) {
    sha256_inc_init(&stream->blocks);
    stream->pending_length = 0;
}

void hash_add(hash_stream *stream, const uint8_t *input, size_t length) {
    for (size_t taken; length > 0; input += taken, length -= taken) {
        const size_t room = BLOCK - stream->pending_length;
        if (room == BLOCK && length >= BLOCK) {
            taken = length - length % BLOCK;
            sha256_inc_blocks(&stream->blocks, input, taken / BLOCK);
            continue;
        }
        taken = length < room ? length : room;
        memcpy(stream->pending + stream->pending_length, input, taken);
        stream->pending_length = (stream->pending_length + taken) % BLOCK;
        if (taken == room) {
            sha256_inc_blocks(&stream->blocks, stream->pending, 1);
        }
    }
}

void hash_finish(uint8_t digest[HASH_BYTES], hash_stream *stream) {
    uint8_t whole[WHOLE_DIGEST];
    sha256_inc_finalize(whole, &stream->blocks, stream->pending, stream->pending_length);
    memcpy(digest, whole, HASH_BYTES);
}

void hash(uint8_t digest[HASH_BYTES], const uint8_t *input, size_t length) {
    uint8_t whole[WHOLE_DIGEST];
    sha256(HASH_BYTES == WHOLE_DIGEST ? digest : whole, input, length);
    if (HASH_BYTES < WHOLE_DIGEST) {
        memcpy(digest, whole, HASH_BYTES);
    }
}

#endif
