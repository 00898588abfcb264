"""A default job alters every byte of a ciphertext or a signature."""

import pytest

from tests.integration.checks.jobs import run
from tests.integration.checks.mistakes import COMPARISON
from tests.support.runs import BOARD, HOST, Copy

slow = pytest.mark.slow

TAGS_DIFFER = "memcmp(tag, sm + SALT_BYTES, HASH_BYTES) != 0"


def test_a_byte_that_verify_ignores_is_found_and_replayed(toy, whole_soak):
    toy.replace("sign.c", TAGS_DIFFER, f"(tag[5] = sm[SALT_BYTES + 5], {TAGS_DIFFER})")
    (found,) = run(toy, BOARD).findings("accepts-bad-input")
    assert "of byte 21 flipped" in found.message
    assert found.message.endswith(f"Replay it with --seed {found.seed}.")
    assert run(toy, HOST, "quick").result.verified
    assert run(toy, HOST, "quick", seeds=(found.seed,)).said("accepts-bad-input") == found.message


@slow
def test_a_crash_on_one_altered_byte_is_traced_to_its_line(toy, whole_soak):
    only_byte_21 = "tag[5] != sm[21] && !memcmp(tag, sm + 16, 5)"
    crash = f"({only_byte_21} && (__builtin_trap(), 1)) || {TAGS_DIFFER}"
    line = toy.replace("sign.c", TAGS_DIFFER, crash)
    (found,) = run(toy, BOARD).findings("fault")
    assert (found.line, "of byte 21 flipped" in found.message) == (line, True)
    assert found.seed


@slow
@pytest.mark.parametrize(
    ("scheme", "offset"),
    # The low bit of each of these is a high bit of a coefficient, so flipping it shows nothing.
    [("ml-kem-512", 106), ("ml-kem-1024", 1_110), ("ml-kem-1024", 1_419)],
)
def test_a_byte_that_decaps_does_not_compare_is_found(tmp_path, whole_soak, scheme, offset):
    kem = Copy(tmp_path / "kem", scheme)
    kem.replace("kem.c", COMPARISON, f"(expected[{offset}] = ciphertext[{offset}], {COMPARISON})")
    assert f"of byte {offset:,} flipped" in run(kem, HOST).said("accepts-bad-input")


@slow
def test_with_no_reference_an_ignored_byte_is_a_warning(toy, whole_soak):
    toy.replace("sign.c", TAGS_DIFFER, f"(tag[5] = sm[SALT_BYTES + 5], {TAGS_DIFFER})")
    outcome = run(toy, BOARD, with_reference=False)
    assert outcome.result.verdict == "pass"
    assert "of byte 21 flipped" in outcome.said("accepts-bad-input")
