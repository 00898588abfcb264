/* XKCP's interface to Keccak. */
#include "../sponge.h"
#include "xkcp/KeccakHash.h"
#include "xkcp/SimpleFIPS202.h"

enum { WIDTH = 1600, NO_SUFFIX = 0x01 };

typedef KeccakWidth1600_SpongeInstance instance;

int KeccakWidth1600_SpongeInitialize(instance *sponge, unsigned rate, unsigned capacity) {
    if (rate + capacity != WIDTH || rate == 0 || rate > WIDTH || rate % 8 != 0) {
        return 1;
    }
    pqfarm_sponge_init(sponge->words);
    sponge->rate_bytes = rate / 8;
    sponge->is_squeezing = 0;
    return 0;
}

int KeccakWidth1600_SpongeAbsorb(instance *sponge, const unsigned char *input, size_t length) {
    if (!sponge->is_squeezing) {
        pqfarm_sponge_absorb(sponge->words, sponge->rate_bytes, input, length);
    }
    return sponge->is_squeezing;
}

int KeccakWidth1600_SpongeAbsorbLastFewBits(instance *sponge, unsigned char suffix) {
    if (suffix == 0 || sponge->is_squeezing) {
        return 1;
    }
    /* If the padding's first bit ends the block, its last bit needs another. */
    if (suffix >= 0x80 && sponge->words[SPONGE_CURSOR] == sponge->rate_bytes - 1) {
        pqfarm_sponge_absorb(sponge->words, sponge->rate_bytes, &suffix, 1);
        suffix = 0;
    }
    pqfarm_sponge_finalize(sponge->words, sponge->rate_bytes, (sponge_suffix)suffix);
    sponge->is_squeezing = 1;
    return 0;
}

int KeccakWidth1600_SpongeSqueeze(instance *sponge, unsigned char *output, size_t length) {
    if (!sponge->is_squeezing) {
        KeccakWidth1600_SpongeAbsorbLastFewBits(sponge, NO_SUFFIX);
    }
    pqfarm_sponge_squeeze(sponge->words, sponge->rate_bytes, output, length);
    return 0;
}

int KeccakWidth1600_Sponge(unsigned rate, unsigned capacity, const unsigned char *input,
                           size_t length, unsigned char suffix, unsigned char *output,
                           size_t output_length) {
    instance sponge;
    return KeccakWidth1600_SpongeInitialize(&sponge, rate, capacity) ||
           KeccakWidth1600_SpongeAbsorb(&sponge, input, length) ||
           KeccakWidth1600_SpongeAbsorbLastFewBits(&sponge, suffix) ||
           KeccakWidth1600_SpongeSqueeze(&sponge, output, output_length);
}

HashReturn Keccak_HashInitialize(Keccak_HashInstance *hash, unsigned rate, unsigned capacity,
                                 unsigned digest_bits, unsigned char suffix) {
    hash->digest_bits = digest_bits;
    hash->suffix = suffix;
    return suffix == 0 || KeccakWidth1600_SpongeInitialize(&hash->sponge, rate, capacity);
}

HashReturn Keccak_HashUpdate(Keccak_HashInstance *hash, const BitSequence *input, BitLength bits) {
    if (KeccakWidth1600_SpongeAbsorb(&hash->sponge, input, bits / 8)) {
        return KECCAK_FAIL;
    }
    const unsigned spare = bits % 8;
    if (spare > 0) { /* They go before the suffix, and a byte that this fills is absorbed. */
        hash->suffix = hash->suffix << spare | (input[bits / 8] & ((1u << spare) - 1));
        if (hash->suffix > 0xFF) {
            const uint8_t filled = (uint8_t)hash->suffix;
            KeccakWidth1600_SpongeAbsorb(&hash->sponge, &filled, 1);
            hash->suffix >>= 8;
        }
    }
    return KECCAK_SUCCESS;
}

HashReturn Keccak_HashFinal(Keccak_HashInstance *hash, BitSequence *digest) {
    return KeccakWidth1600_SpongeAbsorbLastFewBits(&hash->sponge, (uint8_t)hash->suffix) ||
           KeccakWidth1600_SpongeSqueeze(&hash->sponge, digest, hash->digest_bits / 8);
}

HashReturn Keccak_HashSqueeze(Keccak_HashInstance *hash, BitSequence *output, BitLength bits) {
    return bits % 8 != 0 || KeccakWidth1600_SpongeSqueeze(&hash->sponge, output, bits / 8);
}

#define DEFINE_SHAKE(BITS)                                                                         \
    int SHAKE##BITS(unsigned char *output, size_t output_length, const unsigned char *input,       \
                    size_t length) {                                                               \
        pqfarm_sponge((WIDTH - 2 * BITS) / 8, SUFFIX_SHAKE, output, output_length, input, length); \
        return 0;                                                                                  \
    }

#define DEFINE_SHA3(BITS)                                                                          \
    int SHA3_##BITS(unsigned char *digest, const unsigned char *input, size_t length) {            \
        pqfarm_sponge((WIDTH - 2 * BITS) / 8, SUFFIX_SHA3, digest, BITS / 8, input, length);       \
        return 0;                                                                                  \
    }

DEFINE_SHAKE(128)
DEFINE_SHAKE(256)
DEFINE_SHA3(224)
DEFINE_SHA3(256)
DEFINE_SHA3(384)
DEFINE_SHA3(512)
