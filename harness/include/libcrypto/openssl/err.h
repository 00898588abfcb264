/* See opensslv.h. A call that fails says so by what it returns, and no queue of errors is kept. */
#include "crypto.h"

#define ERR_print_errors_fp(file) ((void)(file))
