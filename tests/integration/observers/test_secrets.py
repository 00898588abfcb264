import re
from pathlib import Path

import pytest

from pqfarm.model.schemes import Secrecy
from tests.integration.checks.jobs import run
from tests.support.runs import BOARD, HOST, pqfarm

LEAKS = Path(__file__).with_name("leaks.c").read_text()
SECRECY = {"secret_key": [(0, 32)], "public_values": [{"field": "pk", "range": (0, 32)}]}
ON_THE_BOARD = "\n#ifdef __arm__\n{}\n#endif\n"
IN_KEYPAIR = "memcpy(sk + SEED_BYTES, pk, CRYPTO_PUBLICKEYBYTES);"
IN_SIGN = "*smlen = CRYPTO_BYTES + mlen;"


def sites(result):
    return {(one.kind, one.file, one.line) for one in result.findings}


def test_each_leak_is_found_at_its_line_and_nothing_else(toy):
    (toy.folder / "leaks.c").write_text(f"#ifdef __arm__\n{LEAKS}#endif\n")
    for old, call in ((IN_KEYPAIR, "after_keypair(pk, sk);"), (IN_SIGN, "after_sign(sk);")):
        declared = f"void {call.split('(')[0]}(); {call}"
        toy.replace("sign.c", old, old + ON_THE_BOARD.format(declared))
    outcome = run(toy, BOARD, scheme={"secrecy": Secrecy(**SECRECY)})
    marked = {
        (f"secret-{found[1]}", "leaks.c", number)
        for number, line in enumerate(LEAKS.splitlines(), start=2)
        if (found := re.search(r"/\* (branch|address|division) \*/$", line))
    }
    assert sites(outcome.result) == marked
    assert (outcome.result.verdict, outcome.result.labels["constant-time"]) == ("pass", "leaks")
    assert "in memcmp, called from in_c" in outcome.said("secret-branch")


def test_the_host_reports_a_branch_and_an_address_but_no_vector_shift(toy):
    toy.prepend("sign.c", "#include <emmintrin.h>")
    toy.prepend("sign.c", "static volatile int table[256];")
    uses = (
        "if (sk[0] & 1) table[0] = 1;",
        "table[sk[1]] = 1;",
        "volatile __m128i v = _mm_set1_epi32(5); v = _mm_srl_epi32(v, _mm_cvtsi32_si128(sk[2]));",
    )
    line = toy.replace("sign.c", IN_SIGN, "\n".join((*uses, IN_SIGN)))
    result = run(toy, HOST, scheme={"secrecy": Secrecy(**SECRECY)}).result
    assert sites(result) == {
        ("secret-branch", "sign.c", line),
        ("secret-address", "sign.c", line + 1),
    }


def test_a_design_that_rejects_on_secrets_needs_review_until_it_declassifies(toy):
    toy.prepend("sign.c", "static volatile int sink;")
    line = toy.replace("sign.c", IN_SIGN, f"while (sink < (sm[0] & 3)) sink++; sink = 0; {IN_SIGN}")
    result = run(toy, BOARD, scheme={"secrecy": Secrecy(**SECRECY, rejects_on_secrets=True)}).result
    assert result.labels["constant-time"] == "needs-review"
    assert sites(result) == {("secret-branch", "sign.c", line)}


def test_mistake_13_a_division_of_a_secret(kem):
    """The reference's own annotation goes too, so the matrix seed must be found by its value."""
    kem.replace("sample.c", "crypto_declassify(seed, MLKEM_SEED_BYTES);", "")
    kem.replace(
        "field.h", "x, unsigned d) {\n", "x, unsigned d) { volatile uint32_t q = MLKEM_Q;\n"
    )
    line = kem.replace("field.h", "(uint32_t)((uint64_t)n * RECIPROCAL(35) >> 35)", "n / q")
    result = run(kem, BOARD).result
    assert (result.verdict, result.labels["constant-time"]) == ("pass", "leaks")
    assert sites(result) == {("secret-division", "field.h", line)}
    assert result.findings[0].function == "compress"


@pytest.mark.slow
def test_a_leak_on_the_path_of_rejection_only(kem):
    copy = "copy_if(accepted, shared_secret, key, sizeof key);"
    leak = "volatile uint8_t table[256], sink; if (!accepted) sink = table[shared_secret[0]];"
    line = kem.replace("kem.c", copy, f"crypto_declassify(&accepted, 1); {copy} {leak}")
    assert sites(run(kem, BOARD).result) == {("secret-address", "kem.c", line)}


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["ml-kem-768", "ml-dsa-44", "ed25519", "x25519"])
def test_the_references_are_clean(scheme):
    result = pqfarm("run", f"{scheme}/ref", "--target", BOARD, "--json").result
    assert (result["labels"]["constant-time"], result["findings"]) == ("clean", [])
