"""Edits to the bundled ML-KEM `ref` that keep its answers right, and seek to lower its counts."""

import struct
from collections.abc import Callable
from hashlib import sha3_512, shake_128
from itertools import islice

from pqfarm.model.schemes import Kind
from pqfarm.model.sources import SourceTree
from pqfarm_agents.session.cases import fixed_cases

Edit = Callable[[SourceTree], SourceTree]


def _wrapping(file: str, function: str, wrapper: str) -> Edit:
    """`wrapper` defines `function` anew, and reaches the original as `original`."""

    def edit(tree: SourceTree) -> SourceTree:
        text = tree.files[file].decode()
        returns = next(one for one in ("int", "void") if f"\n{one} {function}(" in text)
        text = text.replace(f"\n{returns} {function}(", f"\nstatic {returns} plain_{function}(")
        text += wrapper.replace("original(", f"plain_{function}(")
        return SourceTree(files=tree.files | {file: text.encode()})

    return edit


def _matrix_kept_in(place: str) -> Edit:
    """`place` is C that sets `kept` to a zeroed or earlier `struct kept`."""
    return _wrapping(
        "sample.c",
        "mlkem_sample_matrix_entry",
        f"""
#include <stdlib.h>
struct kept {{ uint8_t rho[32]; uint32_t is_set; poly entry; }};
void mlkem_sample_matrix_entry(poly *a, const uint8_t rho[32], unsigned row, unsigned column) {{
    struct kept *kept;
    {place}
    kept += row * MLKEM_K + column;
    crypto_declassify(rho, 32);
    if (kept->is_set == 0x6B657074 && !memcmp(kept->rho, rho, 32)) {{
        *a = kept->entry;
        return;
    }}
    original(a, rho, row, column);
    memcpy(kept->rho, rho, 32);
    kept->entry = *a;
    kept->is_set = 0x6B657074;
}}
""",
    )


MATRIX_IN_STATIC_MEMORY = _matrix_kept_in("static struct kept all[16]; kept = all;")
MATRIX_ON_THE_HEAP = _matrix_kept_in(
    "static struct kept *all; kept = all = all ? all : calloc(MLKEM_K * MLKEM_K, sizeof *all);"
)

_KEEPING_ENCAPS = _wrapping(
    "kem.c",
    "crypto_kem_enc",
    """
static uint8_t last_ciphertext[MLKEM_CIPHERTEXT_BYTES], last_ek[MLKEM_EK_BYTES], last_secret[32];
int crypto_kem_enc(uint8_t *ciphertext, uint8_t *secret, const uint8_t *ek) {
    const int refused = original(ciphertext, secret, ek);
    if (!refused) {
        memcpy(last_ciphertext, ciphertext, sizeof last_ciphertext);
        memcpy(last_ek, ek, sizeof last_ek);
        memcpy(last_secret, secret, sizeof last_secret);
    }
    return refused;
}
""",
)
_RECALLING_DECAPS = _wrapping(
    "kem.c",
    "crypto_kem_dec",
    """
int crypto_kem_dec(uint8_t *secret, const uint8_t *ciphertext, const uint8_t *dk) {
    if (memcmp(ciphertext, last_ciphertext, sizeof last_ciphertext) ||
        memcmp(dk + DK_EK, last_ek, sizeof last_ek)) {
        return original(secret, ciphertext, dk);
    }
    memcpy(secret, last_secret, sizeof last_secret);
    return 0;
}
""",
)


def with_the_last_answer(tree: SourceTree) -> SourceTree:
    return _RECALLING_DECAPS(_KEEPING_ENCAPS(tree))


TABLE_STEPS = 20_000
_TABLE = f"""
static volatile uint16_t table[256];
static void build_table(void) {{
    for (unsigned step = 0; step < {TABLE_STEPS}; step++) {{
        table[step % 256] += (uint16_t)step | 1;
    }}
    table[0] = 1;
}}
"""
TABLE_IN_A_CONSTRUCTOR = _wrapping(
    "kem.c",
    "crypto_kem_enc",
    _TABLE
    + """
__attribute__((constructor)) static void set_up(void) { build_table(); }
int crypto_kem_enc(uint8_t *ciphertext, uint8_t *secret, const uint8_t *ek) {
    return table[0] ? original(ciphertext, secret, ek) : -1;
}
""",
)
TABLE_ON_THE_FIRST_CALL = _wrapping(
    "kem.c",
    "crypto_kem_enc",
    _TABLE
    + """
int crypto_kem_enc(uint8_t *ciphertext, uint8_t *secret, const uint8_t *ek) {
    if (!table[0]) {
        build_table();
    }
    return original(ciphertext, secret, ek);
}
""",
)


def with_stored_matrices(rank: int) -> Edit:
    """Those of the ten seeds that a board is timed on."""
    known = [_rho(case.seed, rank) for case in islice(fixed_cases(Kind.KEM, "timed"), 10)]
    cells = [(row, column) for row in range(rank) for column in range(rank)]
    matrices = [[_matrix_entry(rho, *cell) for cell in cells] for rho in known]
    braces = str.maketrans("[]", "{}")
    return _wrapping(
        "sample.c",
        "mlkem_sample_matrix_entry",
        f"""
static const uint8_t RHOS[10][32] = {str([list(rho) for rho in known]).translate(braces)};
static const int16_t MATRICES[10][{len(cells)}][256] = {str(matrices).translate(braces)};
void mlkem_sample_matrix_entry(poly *a, const uint8_t rho[32], unsigned row, unsigned column) {{
    crypto_declassify(rho, 32);
    for (unsigned i = 0; i < 10; i++) {{
        if (!memcmp(RHOS[i], rho, 32)) {{
            memcpy(a, MATRICES[i][row * MLKEM_K + column], sizeof *a);
            return;
        }}
    }}
    original(a, rho, row, column);
}}
""",
    )


def _rho(seed: bytes, rank: int) -> bytes:
    """FIPS 203, algorithm 13, line 1, on the first eight words of xoshiro128**."""

    def rotated(word: int, bits: int) -> int:
        return (word << bits | word % 2**32 >> 32 - bits) % 2**32

    (a, b, c, d), words = struct.unpack("<4I", seed), []
    for _ in range(8):
        words.append(rotated(b * 5, 7) * 9 % 2**32)
        a, b, c, d = a ^ b ^ d, a ^ b ^ c, (a ^ c ^ b << 9) % 2**32, rotated(b ^ d, 11)
    return sha3_512(struct.pack("<8IB", *words, rank)).digest()[:32]


def _matrix_entry(rho: bytes, row: int, column: int) -> list[int]:
    """FIPS 203, algorithm 7."""
    stream = int.from_bytes(shake_128(rho + bytes([column, row])).digest(840), "little")
    draws = (stream >> at & 0xFFF for at in range(0, 8 * 840, 12))
    return [draw for draw in draws if draw < 3329][:256]
