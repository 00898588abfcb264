/* The ring, the codes and the weights, which are the same in each version of HQC. */
#ifndef HQC_CODES_H
#define HQC_CODES_H

/* N is the length of a vector, and N1 the length in bytes of the Reed-Solomon code. Each of those
 * bytes becomes so many COPIES of a Reed-Muller word. The weights are those of x and y, and of r1,
 * r2 and e. */
#if PQFARM_HQC_BITS == 128
#define HQC_N 17669
#define HQC_N1 46
#define HQC_COPIES 3
#define HQC_KEY_WEIGHT 66
#define HQC_NOISE_WEIGHT 75
#elif PQFARM_HQC_BITS == 192
#define HQC_N 35851
#define HQC_N1 56
#define HQC_COPIES 5
#define HQC_KEY_WEIGHT 100
#define HQC_NOISE_WEIGHT 114
#elif PQFARM_HQC_BITS == 256
#define HQC_N 57637
#define HQC_N1 90
#define HQC_COPIES 5
#define HQC_KEY_WEIGHT 131
#define HQC_NOISE_WEIGHT 149
#else
#error "Define PQFARM_HQC_BITS as 128, 192 or 256."
#endif

/* The Reed-Solomon code's field, modulo z^8 + z^4 + z^3 + z^2 + 1. */
#define FIELD_BITS 8
#define FIELD_TAIL 0x1Du

#define HQC_MESSAGE_BYTES (PQFARM_HQC_BITS / 8)
#define HQC_SALT_BYTES 16
#define HQC_VECTOR_BYTES ((HQC_N + 7) / 8)
#define HQC_CODEWORD_BYTES (HQC_N1 * HQC_COPIES * 128 / 8)

#endif
