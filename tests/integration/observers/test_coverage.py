import re

from pqfarm.reports.coverage import gaps
from pqfarm_cli.output.coverage import coverage_text
from tests.integration.checks.jobs import run
from tests.support.runs import BOARD

ROOMY_BOARD = "virtual-nucleo-l4r5zi"
IN_SIGN = "*smlen = CRYPTO_BYTES + mlen;"
# Only the check of a long message, which links a program of its own, passes the first branch.
PROBE = """
    .syntax unified
    .thumb
    .text
    .global probe
    .type probe, %function
probe:
    cmp r0, #0x10000
    blo 1f
    adds r0, #1
1:  cmp r0, #0x1000000
    blo 2f                  @ not-taken
    ldr r0, =0x12345678     @ missed
    adds r0, #1             @ missed
2:  cmp r0, #0x1000000
    it hs
    bxhs lr                 @ taken
    bx lr
    .balign 16
    .ltorg
    .size probe, . - probe

    .section .text.unused, "ax", %progbits
    .global unused
unused:
    bx lr
"""


def marked(word):
    return [n for n, line in enumerate(PROBE.splitlines(), start=1) if line.endswith(f"@ {word}")]


def test_what_never_ran_in_any_program_is_named_by_line(toy):
    (toy.folder / "probe.S").write_text(PROBE)
    toy.replace("sign.c", IN_SIGN, f"void probe(size_t); probe(mlen); {IN_SIGN}")
    result = run(toy, ROOMY_BOARD).result
    coverage = result.coverage
    assert result.verdict == "pass"
    assert [(one.function, one.file, one.line) for one in coverage.missed] == [
        ("probe", "probe.S", line) for line in marked("missed")
    ]
    assert coverage.instructions - coverage.executed == 2
    assert [(one.file, [one.line], one.direction) for one in coverage.missed_directions] == [
        ("probe.S", marked(direction), direction) for direction in ("not-taken", "taken")
    ]
    assert coverage.branches - coverage.both_ways == 2
    assert not coverage.is_cut
    assert [gap.function for gap in gaps(coverage)] == ["probe"]
    assert coverage_text(result).splitlines()[1] == (
        "  probe, probe.S: never ran 2 instructions at lines 13-14; "
        "branch always taken at line 12; branch never taken at line 17"
    )

    quick = run(toy, ROOMY_BOARD, "quick").result
    assert quick.coverage.instructions == coverage.instructions
    assert 10 in [one.line for one in quick.coverage.missed if one.file == "probe.S"]
    assert re.fullmatch(r"coverage: \d+ of \d+ instructions ran, .*", coverage_text(quick))


def test_a_failure_has_the_coverage_of_what_it_ran(toy):
    toy.replace("sign.c", IN_SIGN, f"if (mlen) __builtin_trap(); {IN_SIGN}")
    result = run(toy, BOARD, "quick").result
    assert result.verdict == "fail"
    never_ran = {one.function for one in result.coverage.missed}
    assert "crypto_sign_open" in never_ran
    assert "crypto_sign_keypair" not in never_ran
