"""APIs that are not NIST's are bound with no C from their authors."""

import pytest

from tests.integration.checks.jobs import run
from tests.support.runs import BOARD, HOST

pytestmark = pytest.mark.usefixtures("toy_schemes")

HEADER = """#include <stddef.h>
#include <stdint.h>
#define NAMED(name) tiny_##name
#define TINY_PUBLIC_KEY_BYTES 32
#define TINY_SECRET_KEY_BYTES 64
#define TINY_SIGNATURE_BYTES 48
void NAMED(keygen)(uint8_t *sk, uint8_t *pk, const uint8_t seed[32]);
int NAMED(sign)(uint8_t *sig, unsigned long long *siglen, const uint8_t *m, size_t mlen,
                const uint8_t *ctx, size_t ctxlen, const uint8_t rnd[16], const uint8_t *sk);
_Bool NAMED(verify)(const uint8_t *m, size_t mlen, const uint8_t *sig, size_t siglen,
                    const uint8_t *ctx, size_t ctxlen, const uint8_t *pk);
"""
# The toy scheme again. With SHORTER it is another, whose signatures vary in length.
SOURCE = """#include <string.h>
#include "fips202.h"
#include "tiny.h"
#ifndef SHORTER
#define SHORTER(sig) 0
#endif
static void tag(uint8_t *out, const uint8_t *pk, const uint8_t *salt, const uint8_t *m, size_t n,
                const uint8_t *ctx, size_t ctxlen) {
    uint8_t input[80];
    memcpy(input, pk, 32);
    if (ctxlen) shake256(input, 16, ctx, ctxlen);
    memcpy(input + 32, salt, 16);
    shake256(input + 48, 32, m, n);
    shake256(out, 32 - SHORTER(salt), input, 80);
}
void tiny_keygen(uint8_t *sk, uint8_t *pk, const uint8_t seed[32]) {
    shake256(pk, 32, memcpy(sk, seed, 32), 32);
    memcpy(sk + 32, pk, 32);
}
int tiny_sign(uint8_t *sig, unsigned long long *siglen, const uint8_t *m, size_t mlen,
              const uint8_t *ctx, size_t ctxlen, const uint8_t rnd[16], const uint8_t *sk) {
    uint8_t hedge[80];
    memcpy(hedge, sk, 64);
    memcpy(hedge + 64, rnd, 16);
    shake256(sig, 16, hedge, 80);
    tag(sig + 16, sk + 32, sig, m, mlen, ctx, ctxlen);
    *siglen = 48 - SHORTER(sig);
    return 0;
}
_Bool tiny_verify(const uint8_t *m, size_t mlen, const uint8_t *sig, size_t siglen,
                  const uint8_t *ctx, size_t ctxlen, const uint8_t *pk) {
    uint8_t right[32];
    tag(right, pk, sig, m, mlen, ctx, ctxlen);
    return siglen == 48u - SHORTER(sig) && !memcmp(right, sig + 16, siglen - 16);
}
"""


def library(toy, stated="", first_line=""):
    for path in toy.folder.iterdir():
        path.unlink()
    (toy.folder / "tiny.h").write_text(HEADER)
    (toy.folder / "tiny.c").write_text(f"{first_line}\n{SOURCE}")
    (toy.folder / "pqfarm.toml").write_text(f'version = 1\nsources = ["tiny.c"]\n{stated}')
    return toy


@pytest.mark.parametrize("target", [HOST, BOARD])
def test_seeded_and_detached_functions_under_a_prefix_are_verified(toy, target):
    outcome = run(library(toy), target, "quick")
    assert outcome.result.verified, outcome.log


@pytest.mark.slow
def test_detached_signatures_of_a_new_scheme_may_vary_in_length(toy):
    library(toy, first_line="#define SHORTER(sig) ((sig)[0] % 3)").scheme = "new:tiny"
    outcome = run(toy, HOST)
    assert outcome.result.verdict == "pass", outcome.log


def test_a_stated_expression_is_what_runs(toy):
    stated = '[api]\nheader = "tiny.h"\nkeypair = "tiny_keygen(sk, pk, random_bytes(32)), 7"'
    assert "returned 7" in run(library(toy, stated), HOST, "quick").said("wrong-return")


@pytest.mark.parametrize(("returned", "verdict"), [("", "skip"), ("1 || ", "fail")])
def test_one_for_success_is_told_from_a_verifier_that_refuses_all(toy, returned, verdict):
    library(toy).replace("tiny.h", "_Bool", "int")
    toy.replace("tiny.c", "_Bool", "int")
    toy.replace("tiny.c", "return siglen", f"return {returned}siglen")
    outcome = run(toy, HOST, "quick")
    assert outcome.result.verdict == verdict, outcome.log
    assert ('verify_detached = "!(tiny_verify(m, mlen,' in outcome.log) == (verdict == "skip")


def test_detached_signatures_will_not_do_for_a_signed_message_with_its_own_layout(toy):
    outcome = run(library(toy), HOST, "quick", scheme={"has_own_signed_message": True})
    assert "Give `sign` and `open`" in outcome.said("unknown-api")


@pytest.mark.parametrize(
    ("call", "said"),
    [("tiny_keygen(sk, pk), 0", "too few arguments"), ("absent", "reference to `absent'")],
)
def test_a_call_that_cannot_be_made_is_no_fault_of_the_code(toy, call, said):
    outcome = run(library(toy, f'[api]\nheader = "tiny.h"\nkeypair = "{call}"'), HOST, "quick")
    assert outcome.result.verdict.exit_status == 2, outcome.log
    message = outcome.result.findings[0].message
    assert said in message
    assert f'keypair = "{call}"' in message
