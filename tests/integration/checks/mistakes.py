"""Mistakes that authors make, as edits to the bundled references, and the cause to be reported."""

from dataclasses import dataclass

from tests.support.runs import BOARD, HOST

KEM, DSA = "ml-kem-512", "ml-dsa-44"

AFTER_KEYPAIR = "wipe(seeds, sizeof seeds);"
AFTER_ENCAPS = "encapsulate(ciphertext, shared_secret, ek, ek_hash, message);"
AFTER_DECAPS = "wipe(expected, sizeof expected);"
COMPARISON = "difference_mask(ciphertext, expected, sizeof expected)"
DIFFERENCE = "value_barrier(difference | (uint32_t)(a[i] ^ b[i]))"
ABSORB_Z = "shake256_inc_absorb(&j, z, MLKEM_SEED_BYTES);"
CHALLENGE = "memcmp(challenge, signature, sizeof challenge)"
NORM = "!mldsa_norm_is_below(&z[j], MLDSA_Z_BOUND)"
PADDING = "for (; at < MLDSA_OMEGA; at++)"
OPENED = "*length = attached_length;"


@dataclass(frozen=True)
class Mistake:
    scheme: str
    file: str
    old: str
    new: str
    """May hold `old` as @."""
    kind: str
    says: str
    effort: str = "standard"
    target: str = BOARD
    located: bool = False
    """The finding names the line of the edit."""


def in_kem(old, new, kind, says, file="kem.c", **more):
    return Mistake(KEM, file, old, new, kind, says, **more)


def accepted_by_decaps(old, new, says, **more):
    return in_kem(old, new, "accepts-bad-input", says, **more)


def accepted_by_verify(old, new, says, file="verify.c", **more):
    return Mistake(DSA, file, old, new, "accepts-bad-input", says, **more)


COMMON = {
    "endless loop": in_kem(
        AFTER_KEYPAIR,
        "for (volatile int spin = 1; spin;) {}",
        "deadline",
        "keypair",
        effort="quick",
        located=True,
    ),
    "hard fault": in_kem(
        AFTER_DECAPS,
        "*(volatile int *)0xcfff0000 = 1;",
        "fault",
        "decaps",
        effort="quick",
        located=True,
    ),
    "compile error": in_kem(
        AFTER_DECAPS, "wipe(expcted, 1);", "compile-error", "expcted", effort="quick", located=True
    ),
    "a byte past the ciphertext": in_kem(
        AFTER_ENCAPS,
        "@ ciphertext[CRYPTO_CIPHERTEXTBYTES] = 0;",
        "buffer-overrun",
        "encaps wrote outside the ciphertext, at offset 768",
        effort="quick",
    ),
    "static array overrun": in_kem(
        AFTER_DECAPS,
        "static uint8_t digest[31]; sha3_256(digest, expected, 8); @",
        "memory-error",
        "write outside `digest`",
        located=True,
    ),
    "decaps writes to its input": in_kem(
        AFTER_DECAPS,
        "@ wipe((uint8_t *)ciphertext, 16);",
        "input-changed",
        "decaps changed its input, the ciphertext",
        effort="quick",
    ),
    "no re-encryption": accepted_by_decaps(
        "encapsulate(expected, key, dk + DK_EK, dk + DK_HASH, message);",
        "memcpy(expected, message, 32); memcpy(expected + 32, dk + DK_HASH, 32);"
        "sha3_512(expected, expected, 64); memcpy(key, expected, 32);"
        "memcpy(expected, ciphertext, sizeof expected);",
        "it gave the sender's shared secret",
        effort="quick",
    ),
    "last 128 bytes not compared": accepted_by_decaps(
        COMPARISON,
        "difference_mask(ciphertext, expected, sizeof expected - 128)",
        "low bit of byte 767",
        effort="quick",
    ),
    "rejection key from H(pk)": in_kem(
        "derive_rejection_key(shared_secret, dk + DK_Z,",
        "derive_rejection_key(shared_secret, dk + DK_HASH,",
        "wrong-rejection",
        "implicit-rejection value",
        effort="quick",
    ),
    "decaps returns -1": in_kem(
        AFTER_DECAPS, "@ return -1;", "wrong-return", "decaps returned -1", effort="quick"
    ),
    "hint padding ignored": accepted_by_verify(
        PADDING, "for (; 0; at++)", "hint padding is not zero", file="encode.c"
    ),
    "4 bytes of the challenge compared": accepted_by_verify(
        CHALLENGE, "memcmp(challenge, signature, 4)", "challenge is wrong in byte 31"
    ),
    "no norm check on z": accepted_by_verify(NORM, "0", "z at its bound"),
    "noise nonce fixed at 0": in_kem(
        "= (uint8_t)counter;",
        "= 0;",
        "wrong-answer",
        "record 0, field pk",
        file="sample.c",
        effort="quick",
    ),
    "success and rejection swapped": in_kem(
        f"(uint8_t)~{COMPARISON}",
        COMPARISON,
        "round-trip",
        "different shared secrets",
        effort="quick",
    ),
}

OF_THE_SAME_KINDS = {
    "endless loop on rejection": in_kem(
        AFTER_DECAPS,
        "for (volatile int spin = !accepted; spin;) {}",
        "deadline",
        "decaps, given a ciphertext with",
        located=True,
    ),
    "short signed message underflows": Mistake(
        DSA, "signed_message.c", "signed_length < CRYPTO_BYTES", "0", "fault", "an empty signed"
    ),
    "a byte before the public key": in_kem(
        AFTER_KEYPAIR, "@ ek[-1] = 0;", "buffer-overrun", "public key, at offset -1"
    ),
    "a byte past the secret, on rejection": in_kem(
        AFTER_DECAPS,
        "@ if (!accepted) shared_secret[32] = 0;",
        "buffer-overrun",
        "decapsulated secret, at offset 32",
    ),
    "a write far past the secret": in_kem(
        AFTER_ENCAPS,
        "@ shared_secret[100] ^= 1;",
        "memory-error",
        "outside the shared secret, at offset 100",
        located=True,
    ),
    "a read past the ciphertext": in_kem(
        AFTER_DECAPS,
        "@ *(volatile uint8_t *)key = ciphertext[sizeof expected];",
        "memory-error",
        "read outside the ciphertext, at offset 768",
        located=True,
    ),
    "stack array overrun": in_kem(
        AFTER_ENCAPS,
        "@ uint8_t digest[31]; sha3_256(digest, ek, 8);",
        "memory-error",
        "stack-buffer-overflow",
        located=True,
    ),
    "static table read past its end": in_kem(
        AFTER_DECAPS,
        "static const uint8_t table[4] = {1, 2}; volatile int i = 4; i = table[i]; @",
        "memory-error",
        "index 4 out of bounds",
        located=True,
    ),
    "array overrun inside a structure": in_kem(
        AFTER_DECAPS,
        "static volatile struct { char a[4], b[4]; } s; for (int i = 0; i <= 4; i++) s.a[i] = 0; @",
        "memory-error",
        "out of bounds",
        located=True,
    ),
    "hint count trusted": Mistake(
        DSA,
        "encode.c",
        " || end > MLDSA_OMEGA",
        "",
        "memory-error",
        "read outside the signed message",
    ),
    "encaps writes to the public key": in_kem(
        AFTER_ENCAPS, "@ ((uint8_t *)ek)[799] = 0;", "input-changed", "public key", located=True
    ),
    "decaps writes to its key, on rejection": in_kem(
        AFTER_DECAPS,
        "@ if (!accepted) ((uint8_t *)dk)[DK_Z] ^= 1;",
        "input-changed",
        "secret key",
        located=True,
    ),
    "decaps writes to its input and restores it": in_kem(
        AFTER_DECAPS,
        "@ volatile uint8_t *c = (uint8_t *)ciphertext; c[5] ^= 1; c[5] ^= 1;",
        "input-changed",
        "ciphertext, at offset 5",
        located=True,
    ),
    "verify writes to the signed message": Mistake(
        DSA,
        "signed_message.c",
        OPENED,
        "@ *(uint8_t *)signed_message ^= 1;",
        "input-changed",
        "verify changed its input, the signed message",
    ),
    "first 32 bytes not compared": accepted_by_decaps(
        COMPARISON,
        "difference_mask(ciphertext + 32, expected + 32, sizeof expected - 32)",
        "from byte 0",
    ),
    "32 bytes in the middle not compared": accepted_by_decaps(
        COMPARISON,
        "(difference_mask(ciphertext, expected, 300) |"
        " difference_mask(ciphertext + 332, expected + 332, sizeof expected - 332))",
        "low bit of byte 3",
    ),
    "last byte not compared": accepted_by_decaps(
        COMPARISON, "difference_mask(ciphertext, expected, sizeof expected - 1)", "byte 767"
    ),
    "one byte in the middle not compared": accepted_by_decaps(
        DIFFERENCE,
        "i == 405 ? difference : @",
        "byte 405",
        file="secret.h",
        effort="thorough",
        target=HOST,
    ),
    "64 bytes of a long ciphertext not compared": Mistake(
        "frodokem-640-shake",
        "kem.c",
        COMPARISON,
        "(difference_mask(ciphertext, expected, 5000) |"
        " difference_mask(ciphertext + 5064, expected + 5064, sizeof expected - 5064))",
        "wrong-rejection",
        "to byte 5,055. It is right for a wholly different ciphertext",
        target=HOST,
    ),
    "one byte of each word not compared": accepted_by_decaps(
        DIFFERENCE, "i % 8 == 5 ? difference : @", "low bit", file="secret.h"
    ),
    "top bits not compared": accepted_by_decaps(
        DIFFERENCE, "@ & 0x7F", "bit 7 of byte", file="secret.h"
    ),
    "differences cancel": accepted_by_decaps(
        "difference | (uint32_t)", "difference ^ (uint32_t)", " and the low bit", file="secret.h"
    ),
    "comparison ends at a zero byte": accepted_by_decaps(
        COMPARISON,
        "-(strncmp((const char *)ciphertext, (char *)expected, sizeof expected) != 0)",
        "low bit",
    ),
    "failure flag is no mask": in_kem(
        "-difference >> 8", "difference", "wrong-rejection", "implicit-rejection", file="secret.h"
    ),
    "rejection key without z": in_kem(ABSORB_Z, "", "wrong-rejection", "implicit-rejection"),
    "rejection key from the re-encryption": in_kem(
        "dk + DK_Z, ciphertext);", "dk + DK_Z, expected);", "wrong-rejection", "implicit-rejection"
    ),
    "keypair returns 1": in_kem(AFTER_KEYPAIR, "@ return 1;", "wrong-return", "keypair returned 1"),
    "decaps tells of rejection": in_kem(
        AFTER_DECAPS, "@ return accepted ? 0 : -1;", "wrong-return", "permits only 0"
    ),
    "verify gives a wrong length": Mistake(
        DSA, "signed_message.c", OPENED, "*length = signed_length;", "round-trip", "verify did not"
    ),
    "first byte of padding ignored": accepted_by_verify(
        PADDING, "for (at++; at < MLDSA_OMEGA; at++)", "hint padding", file="encode.c"
    ),
    "last byte of padding ignored": accepted_by_verify(
        PADDING, "for (; at < MLDSA_OMEGA - 1; at++)", "hint padding", file="encode.c"
    ),
    "hints may repeat": accepted_by_verify(
        "bytes[at - 1] >= bytes[at]", "bytes[at - 1] > bytes[at]", "twice", file="encode.c"
    ),
    "first hints in any order": accepted_by_verify(
        "at > first &&", "at > first + 1 &&", "out of order", file="encode.c"
    ),
    "hint counts may decrease": accepted_by_verify(
        "end < first || ", "", "counts decrease", file="encode.c"
    ),
    "hint counts may go back": accepted_by_verify(
        "if (end < first || ", "if (at = end < at ? end : at, ", "counts decrease", file="encode.c"
    ),
    "hint counts clamped": Mistake(
        "ml-dsa-65",
        "verify.c",
        "const uint8_t *hints = signature + MLDSA_SIGNATURE_HINTS;",
        "uint8_t hints[MLDSA_HINT_BYTES], *ends = hints + MLDSA_OMEGA;"
        "memcpy(hints, signature + MLDSA_SIGNATURE_HINTS, sizeof hints);"
        "for (int i = 1; i < MLDSA_K; i++) if (ends[i] < ends[i - 1]) ends[i] = ends[i - 1];",
        "accepts-bad-input",
        "counts decrease",
    ),
    "first byte of the challenge not compared": accepted_by_verify(
        CHALLENGE, "memcmp(challenge + 1, signature + 1, 31)", "wrong in byte 0 alone"
    ),
    "32 bytes of a longer challenge compared": Mistake(
        "ml-dsa-87",
        "verify.c",
        CHALLENGE,
        "memcmp(challenge, signature, 32)",
        "accepts-bad-input",
        "wrong in byte 63 alone",
    ),
    "bound on z off by one": accepted_by_verify(
        NORM, "!mldsa_norm_is_below(&z[j], MLDSA_Z_BOUND + 1)", "z at its bound"
    ),
    "norm of one polynomial not checked": accepted_by_verify(NORM, "j != 2 && @", "z at its bound"),
    "wrong for a message of no bytes": Mistake(
        DSA, "signed_message.c", OPENED, "@ if (!*length) return -1;", "wrong-return", "of 0 bytes"
    ),
    "the last public key is kept": in_kem(
        "sha3_256(ek_hash, ek, MLKEM_EK_BYTES);",
        "static uint8_t kept[32], known; if (!known++) sha3_256(kept, ek, MLKEM_EK_BYTES);"
        "memcpy(ek_hash, kept, 32);",
        "wrong-answer",
        "field ct",
    ),
}
