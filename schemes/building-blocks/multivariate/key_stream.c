#include "key_stream.h"

#include <string.h>

#include "params.h"

void start_key_stream(key_stream *stream, const uint8_t key[AES128_KEYBYTES]) {
    aes128_ecb_keyexp_publicinputs(&stream->cipher, key);
    memset(stream->first_counter, 0, AES_BLOCKBYTES);
}

static void make_blocks(uint8_t *output, size_t count, const key_stream *stream, size_t first) {
    for (size_t i = 0; i < count; i++) {
        uint8_t *counter = output + i * AES_BLOCKBYTES;
        memcpy(counter, stream->first_counter, AES_BLOCKBYTES);
        for (unsigned byte = 0; byte < 4; byte++) {
            counter[AES_BLOCKBYTES - 1 - byte] ^= (uint8_t)((first + i) >> 8 * byte);
        }
    }
    aes128_ecb_publicinputs(output, output, count, &stream->cipher);
}

void read_key_stream(uint8_t *output, size_t length, const key_stream *stream, size_t offset) {
    while (length > 0) {
        const size_t skipped = offset % AES_BLOCKBYTES;
        size_t taken = length - length % AES_BLOCKBYTES;
        if (skipped == 0 && taken > 0) {
            make_blocks(output, taken / AES_BLOCKBYTES, stream, offset / AES_BLOCKBYTES);
        } else {
            uint8_t block[AES_BLOCKBYTES];
            make_blocks(block, 1, stream, offset / AES_BLOCKBYTES);
            taken = length < AES_BLOCKBYTES - skipped ? length : AES_BLOCKBYTES - skipped;
            memcpy(output, block + skipped, taken);
        }
        output += taken;
        offset += taken;
        length -= taken;
    }
}

void expand_row(uint8_t *entries, const key_stream *stream, size_t row) {
    const size_t in_p1 = ENTRIES(MQ_VINEGAR - row);
    read_key_stream(entries, in_p1, stream, TRIANGLE_ROW(MQ_VINEGAR, row));
    read_key_stream(entries + in_p1, ENTRIES(MQ_OIL), stream, P1_BYTES + ENTRIES(row * MQ_OIL));
}
