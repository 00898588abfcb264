"""Each crafted signature fails one condition of verification, and no other."""

from ctypes import c_int

import pytest

from tests.integration.schemes.libraries import Library, counted

MESSAGE = b"a message"
CHALLENGE, Z_BOUND, ORDER, REPETITION, PADDING, COUNTS = range(6)
NO_CONDITION = -1

# A verifier that leaves out whichever condition the variable `waived` names.
WAIVERS = [
    ("params.h", '#include "version.h"', '#include "version.h"\nextern int waived, waived_byte;'),
    ("verify.c", "bool mldsa_verify(", "int waived, waived_byte;\nbool mldsa_verify("),
    (
        "verify.c",
        "return memcmp(",
        f"if (waived == {CHALLENGE}) challenge[waived_byte] = signature[waived_byte];\n"
        "return memcmp(",
    ),
    ("verify.c", "MLDSA_Z_BOUND", f"MLDSA_Z_BOUND + (waived == {Z_BOUND})"),
    (
        "encode.c",
        "bytes[at - 1] >= bytes[at]",
        f"((waived != {ORDER} && bytes[at - 1] > bytes[at]) ||"
        f" (waived != {REPETITION} && bytes[at - 1] == bytes[at]))",
    ),
    ("encode.c", "bytes[at] != 0", f"waived != {PADDING} && bytes[at] != 0"),
    ("encode.c", "end < first", f"(waived != {COUNTS} && end < first)"),
]

SLOW = ["ml-dsa-44", "ml-dsa-87", "dilithium2-r3", "dilithium3-r3", "dilithium5-r3"]


@pytest.fixture(
    scope="module", params=["ml-dsa-65", *(pytest.param(s, marks=pytest.mark.slow) for s in SLOW)]
)
def lax(request):
    return Library(request.param, "-DPQFARM_CRAFTING", edits=WAIVERS)


def craft(library, sk, flaw, position):
    return library.written("crypto_sign_crafted", *counted(MESSAGE), sk, flaw, position)


def accepts(library, signed_message, pk, waived, byte):
    c_int.in_dll(library.functions, "waived").value = waived
    c_int.in_dll(library.functions, "waived_byte").value = byte
    return library.open(signed_message, pk) == MESSAGE


def test_only_the_verifier_that_lacks_its_condition_accepts_a_crafted_signature(lax):
    pk, sk = lax.keypair(bytes(32))
    flaws = lax.scheme.flaws
    verifiers = [(CHALLENGE, byte) for byte in range(flaws[CHALLENGE].positions)]
    verifiers += [(waived, 0) for waived in (NO_CONDITION, *range(Z_BOUND, COUNTS + 1))]
    for number, flaw in enumerate(flaws):
        for position in range(flaw.positions):
            crafted = craft(lax, sk, number, position)
            key = flaw.public_key(pk)
            fooled = [verifier for verifier in verifiers if accepts(lax, crafted, key, *verifier)]
            assert fooled == [(number, position if number == CHALLENGE else 0)]


def test_the_manifest_lists_every_case(lax):
    _, sk = lax.keypair(bytes(32))
    for number, flaw in enumerate(lax.scheme.flaws):
        assert craft(lax, sk, number, flaw.positions) is None
    assert craft(lax, sk, len(lax.scheme.flaws), 0) is None
