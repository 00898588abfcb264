/* The headers of this folder stand in for OpenSSL's where there is none, as on a board. They offer
 * its hashes and its AES encryption, on the farm's symmetric library.
 *
 * The linker knows their functions by other names, so that they never take the place of the real
 * library's on a host. */
#ifndef PQFARM_OPENSSL_VERSION_H
#define PQFARM_OPENSSL_VERSION_H

#include <stddef.h>
#include <stdint.h>

#define PQFARM_OPENSSL(name, ...) name(__VA_ARGS__) __asm__("openssl_" #name)

/* Code that tests for a version takes the calls of 3.0. */
#define OPENSSL_VERSION_MAJOR 3
#define OPENSSL_VERSION_MINOR 0
#define OPENSSL_VERSION_NUMBER 0x30000000L
#define OPENSSL_VERSION_PREREQ(major, minor) ((major) < 3 || ((major) == 3 && (minor) == 0))

#endif
