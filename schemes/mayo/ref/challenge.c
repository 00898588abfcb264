#include "challenge.h"

#include <string.h>

#include "key_stream.h"
#include "shake_spans.h"

void derive_challenge(challenge *asked, const uint8_t digest[DIGEST_BYTES],
                      const uint8_t salt[SALT_BYTES]) {
    uint8_t hash[ENTRY_BYTES + AES128_KEYBYTES + AES_BLOCKBYTES];
    shake256_spans(hash, sizeof hash, SPANS({digest, DIGEST_BYTES}, {salt, SALT_BYTES}));
    memcpy(asked->target, hash, ENTRY_BYTES);
#if MAYO_HAS_LINEAR_TERM
    key_stream stream;
    start_key_stream(&stream, hash + ENTRY_BYTES);
    memcpy(stream.first_counter, hash + ENTRY_BYTES + AES128_KEYBYTES, AES_BLOCKBYTES);
    read_key_stream(asked->lambda, sizeof asked->lambda, &stream, 0);
#endif
}
