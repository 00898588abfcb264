"""A build records whose hashes and ciphers it calls."""

import pytest

from pqfarm.catalogue.schemes import find_scheme
from pqfarm.catalogue.targets import find_target
from pqfarm.model.jobs import JobOptions
from pqfarm.model.sources import SourceTree
from pqfarm.model.symmetric import symmetric_words
from pqfarm_agents.build.builder import build
from pqfarm_agents.system.sandbox import Sandbox
from tests.support.runs import BOARD, HOST

API = b"""
#define CRYPTO_PUBLICKEYBYTES 32
#define CRYPTO_SECRETKEYBYTES 32
#define CRYPTO_CIPHERTEXTBYTES 32
#define CRYPTO_BYTES 32
typedef unsigned char u8;
int crypto_kem_keypair(u8 *pk, u8 *sk);
int crypto_kem_enc(u8 *ct, u8 *ss, const u8 *pk);
int crypto_kem_dec(u8 *ss, const u8 *ct, const u8 *sk);
"""
KEM = """
#include "api.h"
#include "fips202.h"
#include "sha2.h"
void mine(u8 *out);
int crypto_kem_keypair(u8 *pk, u8 *sk) { %s; return 0; }
int crypto_kem_enc(u8 *ct, u8 *ss, const u8 *pk) { return 0; }
int crypto_kem_dec(u8 *ss, const u8 *ct, const u8 *sk) { return 0; }
"""
MINE = b"void mine(unsigned char *out) { *out = 1; }"
WRAPPER = b'#include "fips202.h"\nvoid mine(unsigned char *out) { shake128(out, 1, out, 1); }'
SHAKE = b'#include "fips202.h"\nvoid shake256(uint8_t *o, size_t n, const uint8_t *i, size_t m) {}'


@pytest.mark.parametrize(
    ("target", "calls", "files", "words"),
    [
        (BOARD, "shake256(pk, 32, sk, 32)", {"aes.c": MINE}, "the farm's own Keccak"),
        (HOST, "mine(pk)", {"shake.c": WRAPPER}, "the farm's own Keccak"),
        (BOARD, "shake256(pk, 32, sk, 32)", {"hash.c": SHAKE}, "the implementation's own Keccak"),
        (
            HOST,
            "mine(pk); sha256(pk, sk, 32)",
            {"fips202.c": MINE},
            "the farm's own SHA-2, and the implementation's own Keccak",
        ),
        (HOST, "", {}, "the implementation's own, if any"),
    ],
)
def test_only_what_is_called_counts(target, calls, files, words):
    tree = SourceTree(files={"api.h": API, "kem.c": (KEM % calls).encode()} | files)
    built = build(find_scheme("x25519").scheme, tree, find_target(target), JobOptions(), Sandbox())
    assert symmetric_words(built.record.symmetric_code) == words
    assert built.record.libraries == ()
