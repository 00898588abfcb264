/* The other style of API from the toy scheme's: a prefix, long lengths, and a macro. */
#ifndef PROBE_API_H
#define PROBE_API_H

#define PROBE_CRYPTO_PUBLICKEYBYTES 8
#define PROBE_CRYPTO_SECRETKEYBYTES 8
#define PROBE_CRYPTO_BYTES (4 * 256)

int PROBE_crypto_sign_keypair(unsigned char *pk, unsigned char *sk);
int PROBE_crypto_sign_open(unsigned char *m, unsigned long long *mlen, const unsigned char *sm,
                           unsigned long long smlen, const unsigned char *pk);

int probe_obey(unsigned char *sm, unsigned long long *smlen, const unsigned char *m,
               unsigned long long mlen);
#define PROBE_crypto_sign(sm, smlen, m, mlen, sk) probe_obey(sm, smlen, m, mlen)

#endif
