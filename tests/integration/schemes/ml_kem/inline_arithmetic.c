/* Inline functions, which ctypes cannot reach by itself. */
#include "field.h"

int call_barrett_reduce(int a) {
    return barrett_reduce((int16_t)a);
}

int call_compress(int x, unsigned d) {
    return compress((uint16_t)x, d);
}
