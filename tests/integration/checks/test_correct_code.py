"""Code that is unusual but right, which a careless check would fail."""

import pytest

from pqfarm.catalogue.schemes import find_scheme
from tests.integration.checks.jobs import run
from tests.integration.checks.mistakes import AFTER_DECAPS, AFTER_KEYPAIR
from tests.support.runs import BOARD, HOST, Copy

slow = pytest.mark.slow


def assert_passed(outcome):
    assert outcome.result.verdict == "pass", outcome.log


def test_verify_may_clear_as_many_bytes_as_the_signed_message_has(toy):
    for refusal in ("smlen < CRYPTO_BYTES) {", "HASH_BYTES) != 0) {"):
        toy.replace("sign.c", refusal, f"{refusal} *mlen = -1; memset(m, 0, smlen);")
    outcome = run(toy, BOARD)
    assert_passed(outcome)
    assert outcome.result.labels["sanitizers"] == "clean"


@slow
def test_missing_key_checks_are_only_a_label(kem):
    kem.replace("kem.c", "!passes_modulus_check(ek) || ", "")
    outcome = run(kem, BOARD, "quick")
    assert_passed(outcome)
    assert outcome.result.labels["key-checks"] == "absent"
    assert "It takes a key with a first coefficient of q" in outcome.log


@slow
def test_a_manifest_may_permit_a_return_value_on_rejection(kem):
    kem.replace("kem.c", AFTER_DECAPS, f"{AFTER_DECAPS} return accepted ? 0 : -1;")
    assert run(kem, BOARD, "quick").problems == {"wrong-return"}
    assert_passed(run(kem, BOARD, "quick", scheme={"rejection_returns": (0, -1)}))


@slow
def test_inner_routines_may_use_registers_that_their_callers_save(kem):
    inner = '__attribute__((naked)) static void inner(void) { __asm__("vmov s31, r0; bx lr"); }'
    kem.prepend("kem.c", inner)
    call = '__asm__("bl %c0; msr APSR_nzcvq, r0" : : "i"(inner) : "s31", "lr", "ip", "cc");'
    kem.replace("kem.c", AFTER_KEYPAIR, f"{AFTER_KEYPAIR} {call}")
    assert_passed(run(kem, BOARD))


@slow
def test_harmless_undefined_behaviour_only_warns(toy):
    shift = "volatile int minus = -1; minus = minus << 1; *mlen = 0;"
    line = toy.replace("sign.c", "*mlen = 0;", shift)
    outcome = run(toy, HOST)
    assert_passed(outcome)
    assert [finding.line for finding in outcome.findings("undefined-behaviour")] == [line]


@slow
def test_with_no_reference_an_altered_signature_that_verifies_only_warns(toy):
    toy.replace("sign.c", "sm + SALT_BYTES, HASH_BYTES) != 0", "sm + SALT_BYTES, 15) != 0")
    outcome = run(toy, BOARD, with_reference=False)
    assert_passed(outcome)
    assert not outcome.result.verified
    assert {finding.severity for finding in outcome.findings("accepts-bad-input")} == {"warning"}


@slow
@pytest.mark.parametrize("scheme", ["ml-kem-768", "ml-dsa-44"])
def test_a_reference_has_no_finding_and_every_region_is_altered(scheme, tmp_path):
    outcome = run(Copy(tmp_path / "ref", scheme), HOST)
    assert_passed(outcome)
    labels, sizes = outcome.result.labels, find_scheme(scheme).scheme.sizes
    assert outcome.result.findings == ()
    assert (labels["sanitizers"], labels["constant-time"]) == ("clean", "clean")
    regions = -(-(sizes.ciphertext or sizes.signature + 33) // 32)
    assert f"Regions altered: {regions} of {regions}." in outcome.log


@slow
def test_c_that_works_only_on_a_board_is_not_failed_by_its_host_build(toy):
    truncated = "volatile char one = 1; *mlen = *(volatile char *)(uint32_t)&one - 1;"
    toy.replace("sign.c", "*mlen = 0;", truncated)
    outcome = run(toy, BOARD)
    assert_passed(outcome)
    assert outcome.result.labels["sanitizers"] == "not-checked"
