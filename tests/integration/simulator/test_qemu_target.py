"""mps2-an386 under QEMU: answers and stack, and no cycles."""

import pytest

from tests.support.runs import BOARD, Copy, pqfarm

QEMU = "mps2-an386"
SIGNING = "    uint8_t hedge[CRYPTO_SECRETKEYBYTES + SALT_BYTES];\n"


def planted(folder, statements):
    copy = Copy(folder, "toy-signature")
    return copy, copy.replace("sign.c", SIGNING, f"{statements}\n{SIGNING}")


def test_it_agrees_with_the_virtual_board_on_stack_and_counts_no_cycles():
    targets = "--target", QEMU, "--target", BOARD, "--via", "direct"
    ran = pqfarm("run", "toy-signature/ref", *targets, "--quick", "--json")
    assert ran.status == 0, ran.stderr
    results = {result["target"]: result for result in ran.document["results"]}
    assert results[QEMU]["verified"]
    assert "speed" not in results[QEMU]["stages"]
    for name, operation in results[BOARD]["operations"].items():
        emulated = results[QEMU]["operations"][name]
        assert not emulated.get("cycles")
        # Painting misses the words of the last frame that nothing writes.
        assert 0 <= operation["stack_bytes"] - emulated["stack_bytes"] <= 32


def test_a_stack_of_three_megabytes_fits(tmp_path):
    copy, _ = planted(tmp_path, "volatile uint8_t large[3000000]; large[0] = 1; (void)large[0];")
    ran = copy.run(QEMU, "--quick")
    assert ran.status == 0, ran.stderr
    assert 3_000_000 <= ran.result["operations"]["sign"]["stack_bytes"] < 3_010_000


def test_a_fault_names_its_line(tmp_path):
    copy, line = planted(tmp_path, '__asm__ volatile("udf #0");')
    ran = copy.run(QEMU, "--quick")
    assert ran.status == 1, ran.stderr
    finding = ran.finding("fault")
    assert (finding["function"], finding["line"]) == ("crypto_sign", line)


@pytest.mark.slow
def test_a_wrong_answer_fails(tmp_path):
    copy = Copy(tmp_path, "toy-signature")
    copy.replace("sign.c", "hedge, sizeof hedge", "hedge, sizeof hedge - 1")
    ran = copy.run(QEMU, "--quick")
    assert (ran.status, ran.result["stages"]["kat"]) == (1, "fail")


@pytest.mark.slow
def test_an_endless_operation_fails_at_its_deadline(tmp_path):
    copy, _ = planted(tmp_path, "for (volatile int go = 1; go;) {}")
    ran = copy.run(QEMU, "--quick")
    assert ran.status == 1, ran.stderr
    assert ran.finding("deadline")["function"] == "crypto_sign"
