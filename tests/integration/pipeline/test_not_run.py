"""Jobs that end with no verdict on the implementation."""

import re
import shutil

import pytest

from tests.support.runs import BOARD, HOST, TESTS, pqfarm

IN_SIGN = "*smlen = CRYPTO_BYTES + mlen;"


@pytest.mark.parametrize(
    ("declaration", "memory", "size", "there"),
    [
        ("static const volatile char big[1200000] = {1};", "flash", 1_200_000, 1_048_576),
        ("static volatile char big[150000];", "RAM", 150_000, 114_688),
        ("volatile char big[150000]; big[0] = big[mlen] = 1;", "RAM", 150_000, 114_688),
    ],
)
def test_what_does_not_fit_is_skipped_with_the_bytes(toy, declaration, memory, size, there):
    attribute = '__attribute__((section(".rodata.big"))) ' if "const" in declaration else ""
    toy.replace("sign.c", IN_SIGN, f"{attribute}{declaration} (void)big[mlen]; {IN_SIGN}")
    ran = toy.run(BOARD, "--quick")
    assert (ran.status, ran.result["verdict"]) == (2, "skip")
    message = ran.finding("too-large")["message"]
    needed, has, excess = (int(n.replace(",", "")) for n in re.findall(r"\d[\d,]*", message)[:3])
    assert f"bytes of {memory}" in message
    assert size < needed < size + 40_000
    assert (has, excess) == (there, needed - there)


def test_a_missing_probe_is_an_error(toy):
    ran = toy.run("stm32f4discovery", "--probe", "no-such-probe")
    result = ran.result
    assert (ran.status, result["verdict"], result["source"]) == (3, "error", "silicon")
    assert (result["stages"]["build"], result["stages"]["flash"]) == ("pass", "error")
    assert "no probe was found" in ran.finding("farm-error")["message"]


def test_a_broken_reference_is_an_error(toy, tmp_path):
    shutil.copytree(TESTS / "fixtures" / "schemes", tmp_path / "schemes")
    (tmp_path / "schemes/toy-signature/ref/sign.c").write_text("not C")
    ran = toy.run(HOST, env={"PQFARM_SCHEME_PATH": str(tmp_path / "schemes")})
    assert ran.status == 3
    assert "reference of toy-signature is broken" in ran.finding("farm-error")["message"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["ml-kem-786"], "ml-kem-768"),
        (["ml-kem-768/reff"], "ref"),
        (["ml-kem-768", "--target", "x86"], "x86-64"),
        (["./no-such-folder"], "no-such-folder"),
        (["ml-kem-768", "--quick", "--thorough"], "not both"),
    ],
)
def test_a_wrong_call_is_status_2_with_a_hint(arguments, said):
    ran = pqfarm("run", *arguments, "--json")
    assert (ran.status, ran.stdout) == (2, "")
    assert said in ran.stderr
