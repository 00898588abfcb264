/* See opensslv.h. These are `randombytes`, on a host too. */
#include "crypto.h"

int RAND_bytes(unsigned char *output, int length);
int RAND_priv_bytes(unsigned char *output, int length);
