"""Code that is right on aligned, separate buffers through NIST's API, and wrong in another way."""

import pytest

from pqfarm_agents.session import budgets
from tests.integration.checks.jobs import run
from tests.integration.checks.mistakes import AFTER_KEYPAIR
from tests.support.runs import BOARD, HOST, Copy

slow = pytest.mark.slow

ATTACH = "memmove(sm + CRYPTO_BYTES, m, mlen);"
DETACH = "memmove(m, sm + CRYPTO_BYTES, *mlen);"
HASH_MESSAGE = "HASH_BYTES, m, mlen);"
HEDGE = "memcpy(hedge, sk, CRYPTO_SECRETKEYBYTES);"
LOAD_PAIR = (
    '\n#ifdef __arm__\n__asm__ volatile("ldrd r2, r3, [%0]" : : "r"(sk) : "r2", "r3");\n#endif\n'
)


@pytest.fixture(autouse=True)
def _without_the_slow_inspections(monkeypatch):
    for row in (budgets.SANITIZERS, budgets.CONSTANT_TIME):
        monkeypatch.setitem(vars(row), "standard", (0, 0))


@pytest.fixture
def dsa(tmp_path):
    return Copy(tmp_path / "dsa", "ml-dsa-65")


def said(copy, target, kind):
    outcome = run(copy, target)
    assert (outcome.result.verdict, outcome.problems) == ("fail", {kind}), outcome.log
    return outcome.said(kind)


def test_aligned_stores_to_the_public_key_fail_on_a_host(kem):
    stores = (
        "for (int i = 32; i; i -= 16) { __m128i *end = (void *)(ek + MLKEM_EK_BYTES - i); "
        '__m128i x = _mm_loadu_si128(end); __asm__("" : "+x"(x)); _mm_store_si128(end, x); }'
    )
    kem.prepend("kem.c", "#include <emmintrin.h>")
    line = kem.replace("kem.c", AFTER_KEYPAIR, f"{stores} {AFTER_KEYPAIR}")
    (finding,) = run(kem, HOST).findings("unaligned-access")
    assert finding.message.startswith("With the public key at an odd address: keypair crashed")
    assert "assumes an alignment" in finding.message
    assert (finding.file, finding.line, finding.is_warning) == ("kem.c", line, False)


def test_an_alignment_fault_on_a_board_is_a_label(toy):
    toy.replace("sign.c", HEDGE, HEDGE + LOAD_PAIR)
    outcome = run(toy, BOARD)
    assert (outcome.result.verdict, outcome.result.findings) == ("pass", ()), outcome.log
    assert outcome.result.labels["needs-alignment"] == "yes"
    assert "With the secret key at an odd address: sign took a hard fault" in outcome.log


def test_a_fault_on_one_buffer_does_not_hide_a_wrong_answer_on_another(toy):
    toy.replace("sign.c", HEDGE, HEDGE + LOAD_PAIR)
    toy.replace("sign.c", ATTACH, "m = (void *)((uintptr_t)m & -4); " + ATTACH)
    assert "With the message at an odd address" in said(toy, BOARD, "wrong-answer")


@slow
def test_buffers_are_also_odd_one_at_a_time(toy):
    trusting = "if (!((uintptr_t)sm & 3)) m = (void *)((uintptr_t)m & -4); "
    toy.replace("sign.c", ATTACH, trusting + ATTACH)
    assert "With the message at an odd address" in said(toy, HOST, "wrong-answer")


@slow
def test_the_guards_move_with_a_buffer(toy):
    toy.replace("sign.c", ATTACH, ATTACH + "*(uint8_t *)((uintptr_t)sm & -4) = 0;")
    assert "outside the signed message, at offset -1" in said(toy, HOST, "buffer-overrun")


def test_signing_before_the_message_is_copied_fails(dsa):
    dsa.replace("signed_message.c", "memmove(attached, message, length);", "")
    dsa.replace(
        "signed_message.c",
        "signed_length, attached, length, sk);",
        "signed_length, message, length, sk); memmove(attached, message, length);",
    )
    message = said(dsa, HOST, "wrong-answer")
    assert message.startswith("Signing in place, with m == sm")
    assert "Opening" not in message


@slow
@pytest.mark.parametrize("target", [HOST, BOARD])
def test_a_forward_copy_fails_though_the_signature_is_long(dsa, target):
    forward = "for (size_t i = 0; i < length; i++) attached[i] = message[i];"
    dsa.replace("signed_message.c", "memmove(attached, message, length);", forward)
    assert said(dsa, target, "wrong-answer").startswith("Signing in place")


def test_opening_in_place_is_tried_with_a_message_longer_than_the_signature(toy):
    toy.replace("sign.c", DETACH, "for (size_t i = *mlen; i--;) m[i] = sm[CRYPTO_BYTES + i];")
    assert said(toy, BOARD, "wrong-answer").startswith("Opening in place, with m == sm")


def test_a_context_that_is_ignored_fails(dsa):
    dsa.replace("contexts.c", "prefix[0] = 0;", "prefix[0] = 0; context_length = 0;")
    assert said(dsa, HOST, "wrong-answer") == (
        "crypto_sign_signature_ctx, given a context of 255 bytes, gave a wrong signature: "
        "it ignores the context, and signs as for an empty one."
    )


VERIFY_LIMIT = "if (context_length > MAX_CONTEXT_BYTES) {"
VERIFY = "return crypto_sign_verify_internal(signature, signature_length, message, length, prefix,"
IN_CONTEXTS = {
    "signs in a context of 256 bytes": (
        "context_length > MAX_CONTEXT_BYTES ||",
        "(context_length &= 255, 0) ||",
        "accepts-bad-input",
        "crypto_sign_signature_ctx accepted a context of 256 bytes",
    ),
    "verifies in a context of 256 bytes": (
        VERIFY_LIMIT,
        "if (context_length &= 255, 0) {",
        "accepts-bad-input",
        "crypto_sign_verify_ctx accepted a context of 256 bytes",
    ),
    "refuses a context of 255 bytes": (
        VERIFY_LIMIT,
        "if (context_length >= MAX_CONTEXT_BYTES) {",
        "wrong-return",
        "given a context of 255 bytes, refused a valid signature",
    ),
    "verifies nothing in a context": (
        VERIFY,
        f"if (context_length) return 0; {VERIFY}",
        "accepts-bad-input",
        "under a context whose last byte differs",
    ),
    "ignores the signature's length": (
        VERIFY,
        f"signature_length = CRYPTO_BYTES; {VERIFY}",
        "accepts-bad-input",
        "crypto_sign_verify accepted a signature whose length is given as one byte less",
    ),
}


@slow
@pytest.mark.parametrize("name", IN_CONTEXTS)
def test_another_mistake_beyond_nists_api_is_named(dsa, name):
    old, new, kind, says = IN_CONTEXTS[name]
    dsa.replace("contexts.c", old, new)
    assert says in said(dsa, HOST, kind)


@slow
def test_a_function_that_is_declared_and_not_defined_counts_as_absent(toy):
    toy.prepend("api.h", "int crypto_sign_verify(const void *, long, const void *, long, void *);")
    outcome = run(toy, HOST)
    assert outcome.result.verdict == "pass", outcome.log
    assert outcome.result.functions == ()


@slow
def test_with_no_reference_a_key_may_have_bytes_that_are_never_written(toy):
    toy.replace("api.h", "#define CRYPTO_SECRETKEYBYTES", "#define CRYPTO_SECRETKEYBYTES 4 +")
    outcome = run(toy, HOST, with_reference=False, scheme={"sizes": None, "known_answers": ()})
    assert outcome.result.verdict == "pass", outcome.log


@pytest.mark.parametrize(("target", "length"), [(HOST, 71), pytest.param(BOARD, 69, marks=slow)])
def test_one_wrong_length_of_message_is_found(toy, target, length):
    toy.replace("sign.c", HASH_MESSAGE, f"HASH_BYTES, m, mlen - (mlen == {length}));")
    assert f"given a message of {length} bytes" in said(toy, target, "wrong-answer")


@pytest.mark.parametrize("target", [HOST, pytest.param("virtual-nucleo-l4r5zi", marks=slow)])
def test_a_length_cut_to_16_bits_fails(toy, target):
    toy.replace("sign.c", HASH_MESSAGE, "HASH_BYTES, m, (uint16_t)mlen);")
    assert "a message of 65,837 bytes" in said(toy, target, "wrong-answer")


@pytest.mark.parametrize("target", [BOARD, pytest.param(HOST, marks=slow)])
def test_a_variable_that_is_taken_to_start_as_zero_fails(toy, target):
    # It lies deeper than any other call reaches, so only a filled stack shows it.
    deep = "volatile uint8_t unset[20000]; return unset[0];"
    toy.prepend("sign.c", f"#include <stdint.h>\n__attribute__((noipa)) int deep() {{ {deep} }}")
    toy.replace("sign.c", HEDGE, f"{HEDGE} hedge[0] ^= deep();")
    assert said(toy, target, "wrong-answer").startswith("On a stack filled with A5")


def test_a_cache_that_two_keys_share_fails(toy):
    cache = "static unsigned char last_sk[32], kept_pk[32];"
    fill = "if (memcmp(last_sk, sk, 32)) memcpy(last_sk, sk, 32), memcpy(kept_pk, sk + 32, 32);"
    toy.prepend("sign.c", cache)
    toy.replace("sign.c", HEDGE, HEDGE + fill)
    toy.replace("sign.c", "sk + SEED_BYTES, sm,", "kept_pk, sm,")
    toy.replace("sign.c", "make_tag(tag, pk,", "make_tag(tag, memcpy(kept_pk, pk, 32),")
    assert "With two keys used in turn, sign is wrong" in said(toy, HOST, "wrong-answer")
