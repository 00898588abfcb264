"""The edits of bench.mutants, and what they once showed of the farm itself."""

import random

import pytest

from bench.mutants.edits import edits_of
from tests.support.runs import BOARD, HOST, Copy

C = b"/* if (a < 1) */\n#include <x.h>\nvoid f(void) {\n    g(a < 1); // b + 2\n}\n"


def test_only_code_is_edited_and_each_edit_is_one_line():
    edits = list(edits_of({"f.c": C, "f.S": b"    add r0, #1\n"}, False, random.Random(1)))
    assert {(edit.file, edit.line) for edit in edits} == {("f.c", 4)}
    changed = {edit.new.partition(" //")[0].strip() for edit in edits}
    assert changed == {"g(a <= 1);", "g(a < 0);", "g(a < 2);", ";"}


@pytest.mark.slow
def test_a_signer_that_gives_nothing_fails(tmp_path):
    copy = Copy(tmp_path, "ml-dsa-44")
    copy.replace("signed_message.c", "status == 0 ? CRYPTO_BYTES", "status != 0 ? CRYPTO_BYTES")
    assert "field sm" in copy.run(HOST).finding("wrong-answer")["message"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("{words[0], words[0] >> 24", "{words[0], words[0] << 24"),
        ("const uint32_t excess", "const uint16_t excess"),
    ],
)
def test_a_modulus_check_that_misses_some_places_is_absent(tmp_path, old, new):
    copy = Copy(tmp_path, "ml-kem-512", "m4")
    copy.replace("encode.c", old, new)
    assert copy.run(BOARD).result["labels"]["key-checks"] == "absent"


@pytest.mark.slow
def test_a_signer_whose_key_is_wrong_fails(tmp_path):
    copy = Copy(tmp_path, "ml-dsa-44")
    copy.replace(
        "poly.c", "sum->coefficients[i] += montgomery_multiply(", "(void)montgomery_multiply("
    )
    ran = copy.run(HOST)
    assert ran.result["verdict"] == "fail"
    assert "field pk" in ran.finding("wrong-answer")["message"]
