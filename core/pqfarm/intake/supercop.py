"""The headers that SUPERCOP generates for each implementation."""

import re

from pqfarm.model.schemes import Kind

LENGTH_TYPE = "PQFARM_LENGTH_TYPE"

_BYTES, _INPUT, _LENGTH = "unsigned char *", "const unsigned char *", "unsigned long long"
_FUNCTIONS = {
    Kind.KEM: {
        "_keypair": (_BYTES, _BYTES),
        "_enc": (_BYTES, _BYTES, _INPUT),
        "_dec": (_BYTES, _INPUT, _INPUT),
    },
    Kind.SIGNATURE: {
        "_keypair": (_BYTES, _BYTES),
        "": (_BYTES, f"{_LENGTH} *", _INPUT, _LENGTH, _INPUT),
        "_open": (_BYTES, f"{_LENGTH} *", _INPUT, _LENGTH, _INPUT),
    },
}
_SIZES = ("PUBLICKEYBYTES", "SECRETKEYBYTES", "BYTES")


def operation_of(kind: Kind) -> str:
    return "crypto_kem" if kind is Kind.KEM else "crypto_sign"


def generated_headers(kind: Kind, primitive: str | None, is_supercop: bool) -> dict[str, bytes]:
    """`crypto_kem.h` or `crypto_sign.h`, and the same under the primitive's own name.

    Other code that declares no functions gets them too. Its lengths are as wide as the build finds
    them to be.
    """
    operation = operation_of(kind)
    sizes = (*_SIZES, "CIPHERTEXTBYTES") if kind is Kind.KEM else _SIZES
    lines = ["#pragma once", '#include "api.h"']
    lines += [f"#define {operation}_{size} CRYPTO_{size}" for size in sizes]
    lines += [
        f"int {operation}{end}({', '.join(types)});" for end, types in _FUNCTIONS[kind].items()
    ]
    if kind is Kind.SIGNATURE and not is_supercop:
        lines = [line.replace(_LENGTH, LENGTH_TYPE) for line in lines]
        lines[2:2] = [f"#ifndef {LENGTH_TYPE}", f"#define {LENGTH_TYPE} {_LENGTH}", "#endif"]
    headers = {}
    if primitive and re.fullmatch(r"\w+", primitive, re.ASCII):
        ends = (*_FUNCTIONS[kind], *(f"_{size}" for size in sizes))
        lines += [f"#define {operation}_{primitive}{end} {operation}{end}" for end in ends]
        lines += [f'#define {operation}_PRIMITIVE "{primitive}"']
        headers[f"{operation}_{primitive}.h"] = f'#include "{operation}.h"\n'.encode()
    return headers | {f"{operation}.h": "".join(f"{line}\n" for line in lines).encode()}


def namespace_macros(kind: Kind) -> list[str]:
    """Compiler flags. With the operation as the namespace, the entry points keep their names."""
    operation = operation_of(kind)
    flags = ["-DSUPERCOP", "-DCRYPTO_ALIGN(bytes)=__attribute__((aligned(bytes)))"]
    for lead in ("", "_"):
        flags += [
            f"-D{lead}CRYPTO_NAMESPACETOP={lead}{operation}",
            f"-D{lead}CRYPTO_NAMESPACE(name)={lead}{operation}_##name",
            f"-D{lead}CRYPTO_SHARED_NAMESPACE(name)={lead}{operation}_shared_##name",
        ]
    return flags
