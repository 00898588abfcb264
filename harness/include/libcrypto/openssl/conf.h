/* See opensslv.h. There is nothing to configure. */
#include "crypto.h"
