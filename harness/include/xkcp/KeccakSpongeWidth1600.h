/* Its name in older versions of XKCP. */
#include "KeccakSponge.h"
