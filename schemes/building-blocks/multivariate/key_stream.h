/* AES-128 in counter mode under a public key, read from any place. So P1 and P2 are made a row at a
 * time, and never stored. */
#ifndef MULTIVARIATE_KEY_STREAM_H
#define MULTIVARIATE_KEY_STREAM_H

#include <stddef.h>
#include <stdint.h>

#include "aes-publicinputs.h"

typedef struct {
    aes128ctx_publicinputs cipher;
    /* A block's number is XORed into the last four bytes, big-endian. It starts as zeros. */
    uint8_t first_counter[AES_BLOCKBYTES];
} key_stream;

void start_key_stream(key_stream *stream, const uint8_t key[AES128_KEYBYTES]);
void read_key_stream(uint8_t *output, size_t length, const key_stream *stream, size_t offset);

/* A row of [P1 P2], from the diagonal on: MQ_N - row entries. */
void expand_row(uint8_t *entries, const key_stream *stream, size_t row);

#endif
