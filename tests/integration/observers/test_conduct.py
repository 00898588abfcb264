import pytest

from tests.integration.checks.jobs import run
from tests.support.runs import BOARD

IN_SIGN = "*smlen = CRYPTO_BYTES + mlen;"
IN_DECAPS = "wipe(expected, sizeof expected);"


def in_assembly(copy, *instructions, name="routine"):
    """Adds a function, and gives the line of its first instruction."""
    heading = [".syntax unified", ".thumb", f".global {name}", f".type {name}, %function"]
    (copy.folder / f"{name}.S").write_text("\n".join([*heading, f"{name}:", *instructions, ""]))
    return len(heading) + 2


def failure(copy, kind):
    outcome = run(copy, BOARD, "quick")
    assert (outcome.result.verdict, outcome.problems) == ("fail", {kind}), outcome.log
    assert not outcome.result.operations
    return outcome.findings(kind)[0]


def place(finding):
    return finding.function, finding.file, finding.line


@pytest.mark.parametrize(
    ("register", "instruction"), [("s31", "vmov s31, r0"), ("r11", "mov r11, #0")]
)
def test_mistakes_14_and_15_a_clobbered_register(kem, register, instruction):
    kem.replace("kem.c", "int crypto_kem_dec(", "int inner_dec(")
    body = ["push {r4, lr}", "bl inner_dec", instruction, "pop {r4, pc}"]
    first = in_assembly(kem, *body, name="crypto_kem_dec")
    finding = failure(kem, "clobbered-register")
    assert finding.message.startswith(f"decaps returned with {register} changed")
    assert place(finding) == ("crypto_kem_dec", "crypto_kem_dec.S", first + 2)


@pytest.mark.parametrize(
    ("instruction", "registers"),
    [
        ("vldm r0, {s14-s17}", "s16 and s17"),
        ("umull r0, r10, r1, r1", "r10"),
        pytest.param("vmov d15, r0, r1", "s30 and s31", marks=pytest.mark.slow),
        pytest.param("ldr r0, [r11], #4", "r11", marks=pytest.mark.slow),
    ],
)
def test_the_instruction_that_clobbers_is_named_though_later_calls_restore_its_value(
    toy, instruction, registers
):
    prepare = "mov r11, r0" if "r11" in instruction else "nop"
    first = in_assembly(toy, prepare, instruction, "bx lr")
    drawn = "randombytes(sk, SEED_BYTES);"
    toy.replace("sign.c", drawn, f"void routine(void *); routine(sk); {drawn}")
    finding = failure(toy, "clobbered-register")
    assert f"keypair returned with {registers} changed" in finding.message
    assert place(finding) == ("routine", "routine.S", first + (prepare == "nop"))


def test_a_register_that_the_binding_saves_is_checked_too(toy):
    toy.replace("sign.c", "int crypto_sign(", "int inner_sign(")
    body = ["push {r0, r1, r2, lr}", "ldr r12, [sp, #16]", "str r12, [sp]", "bl inner_sign"]
    in_assembly(toy, *body, "add sp, #12", "movs r4, #1", "pop {pc}", name="crypto_sign")
    assert "sign returned with r4 changed" in failure(toy, "clobbered-register").message


def test_a_stack_pointer_out_of_place(toy):
    toy.replace("sign.c", "int crypto_sign_keypair(", "int inner_keypair(")
    body = ["push {r4, lr}", "bl inner_keypair", "ldrd r4, lr, [sp]", "bx lr"]
    first = in_assembly(toy, *body, name="crypto_sign_keypair")
    finding = failure(toy, "unbalanced-stack")
    assert "sp 8 bytes lower" in finding.message
    assert finding.line == first + 3


@pytest.mark.parametrize(
    ("body", "kind", "words"),
    [
        (["nop", "str r4, [sp, #-8]"], "below-stack-pointer", "wrote data 8 bytes below sp"),
        (
            ["sub r0, sp, #4", "vldr s0, [r0]"],
            "below-stack-pointer",
            "read data 4 bytes below sp",
        ),
        (["add r0, sp, #2", "ldrd r0, r1, [r0]"], "unaligned-access", "unaligned access"),
        (
            ["ldr r0, =0xE0001004", "ldr r0, [r0]"],
            "peripheral-access",
            "read 0xe0001004, which belongs to the core's system control space",
        ),
        (
            ["ldr r0, =0x42470600", "strb r0, [r0]"],
            "peripheral-access",
            "wrote 0x42470600, which belongs to a peripheral",
        ),
        (["ldr r0, =0x1000F000", "stm r0, {r0, r1}"], "stray-write", "wrote 0x1000f000"),
    ],
)
def test_a_forbidden_access(toy, body, kind, words):
    first = in_assembly(toy, *body, "bx lr")
    toy.replace("sign.c", IN_SIGN, f"void routine(void); routine(); {IN_SIGN}")
    finding = failure(toy, kind)
    assert words in finding.message
    assert place(finding) == ("routine", "routine.S", first + 1)


def test_a_peripheral_read_through_the_c_library_on_bad_input_only(toy):
    old = "HASH_BYTES) != 0) {"
    line = toy.replace("sign.c", old, f"{old} memcpy(m, (void *)0x40023800, smlen);")
    finding = failure(toy, "peripheral-access")
    assert "verify, given" in finding.message
    assert "in memcpy, called from crypto_sign_open" in finding.message
    assert place(finding) == ("crypto_sign_open", "sign.c", line)


@pytest.mark.parametrize(
    ("body", "kind", "words"),
    [
        (["ldr r0, =0xE000E018", "str r0, [r0]"], "peripheral-access", "routine.S:7"),
        (["vmov s20, r0"], "clobbered-register", "with s20 changed"),
    ],
)
def test_calls_that_are_not_watched_are_still_guarded(toy, body, kind, words):
    in_assembly(toy, *body, "bx lr")
    only_in_record_1 = "void routine(void); if (mlen == 66) routine();"
    toy.replace("sign.c", IN_SIGN, f"{IN_SIGN} {only_in_record_1}")
    finding = failure(toy, kind)
    assert finding.stage == "kat"
    assert words in finding.message


def test_a_fault_deep_in_a_library_names_the_authors_call(toy):
    line = toy.replace("sign.c", IN_SIGN, f"shake256((void *)0xcfff0000, 32, m, mlen); {IN_SIGN}")
    finding = failure(toy, "fault")
    assert "in pqfarm_keccak_extract" in finding.message or "little32" in finding.message
    assert place(finding) == ("crypto_sign", "sign.c", line)


def test_a_crash_comes_with_the_inner_routine_that_spoilt_a_register(toy):
    in_assembly(toy, *(f"mov r{number}, #0xC0000000" for number in range(4, 12)), "bx lr")
    line = toy.replace("sign.c", IN_SIGN, f"void routine(void); routine(); {IN_SIGN}")
    crash, cause = run(toy, BOARD, "quick").result.findings
    assert (crash.kind, cause.kind, cause.severity) == ("fault", "clobbered-register", "warning")
    assert "routine returned with r4, r5" in cause.message
    assert f"to crypto_sign at sign.c:{line}" in cause.message


def test_correct_code_that_a_careless_check_would_fail(toy):
    body = [
        *("push {r4, lr}", "vpush {s16-s31}", "bl 1f", "vpop {s16-s31}"),
        *("msr APSR_nzcvq, r0", "ldr r0, [sp, #1]", "str r0, [sp, #-8]!", "add sp, #8"),
        *("pop {r4, pc}", "1: vmov s16, r0", "movs r4, #0", "bx lr"),
    ]
    in_assembly(toy, *body)
    toy.prepend("sign.c", "#include <setjmp.h>\n#include <stdio.h>\n#include <stdlib.h>")
    toy.replace(
        "sign.c",
        IN_SIGN,
        f"""{IN_SIGN} void routine(void); routine();
        volatile char *block = malloc(500); block[499] = block[0] = 1; free((void *)block);
        static jmp_buf back; if (!setjmp(back)) longjmp(back, 1);
        puts("printed through the UART");""",
    )
    outcome = run(toy, BOARD, "quick")
    assert (outcome.result.verdict, outcome.result.findings) == ("pass", ()), outcome.log
    assert "printed through the UART" in outcome.log
