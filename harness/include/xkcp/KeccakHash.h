/* XKCP's incremental SHA-3 and SHAKE, on the farm's Keccak. All lengths are in bits. */
#ifndef PQFARM_XKCP_HASH_H
#define PQFARM_XKCP_HASH_H

#include "KeccakSponge.h"

typedef enum { KECCAK_SUCCESS, KECCAK_FAIL, KECCAK_BAD_HASHLEN } HashReturn;

typedef struct {
    KeccakWidth1600_SpongeInstance sponge;
    unsigned digest_bits, suffix;
} Keccak_HashInstance;

#ifdef __cplusplus
extern "C" {
#endif

HashReturn PQFARM_XKCP(Keccak_HashInitialize, Keccak_HashInstance *hash, unsigned rate,
                       unsigned capacity, unsigned digest_bits, unsigned char suffix);
/* Only the last input may end within a byte. */
HashReturn PQFARM_XKCP(Keccak_HashUpdate, Keccak_HashInstance *hash, const BitSequence *input,
                       BitLength bits);
HashReturn PQFARM_XKCP(Keccak_HashFinal, Keccak_HashInstance *hash, BitSequence *digest);
HashReturn PQFARM_XKCP(Keccak_HashSqueeze, Keccak_HashInstance *hash, BitSequence *output,
                       BitLength bits);

#ifdef __cplusplus
}
#endif

/* FIPS 202, section 6: the capacity is twice the number in the name. */
#define PQFARM_START_SHAKE(hash, n) Keccak_HashInitialize(hash, 1600 - 2 * n, 2 * n, 0, 0x1F)
#define PQFARM_START_SHA3(hash, n) Keccak_HashInitialize(hash, 1600 - 2 * n, 2 * n, n, 0x06)
#define Keccak_HashInitialize_SHAKE128(hash) PQFARM_START_SHAKE(hash, 128)
#define Keccak_HashInitialize_SHAKE256(hash) PQFARM_START_SHAKE(hash, 256)
#define Keccak_HashInitialize_SHA3_224(hash) PQFARM_START_SHA3(hash, 224)
#define Keccak_HashInitialize_SHA3_256(hash) PQFARM_START_SHA3(hash, 256)
#define Keccak_HashInitialize_SHA3_384(hash) PQFARM_START_SHA3(hash, 384)
#define Keccak_HashInitialize_SHA3_512(hash) PQFARM_START_SHA3(hash, 512)

#endif
