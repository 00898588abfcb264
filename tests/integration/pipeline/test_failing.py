import pytest

from tests.support.runs import BOARD, HOST, pqfarm

IN_SIGN = "*smlen = CRYPTO_BYTES + mlen;"


def assert_failed(ran, stage):
    result = ran.result
    assert (ran.status, result["verdict"], result["stages"][stage]) == (1, "fail", "fail")
    assert not result["verified"]
    assert not result["operations"]


def test_a_compile_error_shows_the_compilers_message(toy, target):
    line = toy.replace("sign.c", IN_SIGN, "*smlen = never_declared;")
    ran = toy.run(target, "--quick")
    assert_failed(ran, "build")
    finding = ran.finding("compile-error")
    assert "'never_declared' undeclared" in finding["message"]
    assert (finding["function"], finding["file"], finding["line"]) == (
        "crypto_sign",
        "sign.c",
        line,
    )


def test_a_missing_function_is_a_link_error(toy):
    toy.replace("sign.c", IN_SIGN, "extern int absent(void); absent();")
    ran = toy.run(BOARD, "--quick")
    assert_failed(ran, "build")
    assert "undefined reference to `absent'" in ran.finding("link-error")["message"]


@pytest.mark.slow
def test_a_header_broken_after_a_good_build_is_noticed(toy):
    assert toy.run(HOST, "--quick").status == 0
    toy.prepend("api.h", "#error broken since")
    assert "broken since" in toy.run(HOST, "--quick").finding("compile-error")["message"]


@pytest.mark.parametrize(
    ("target", "via"), [(HOST, "direct"), (BOARD, "direct"), (BOARD, "openocd")]
)
def test_a_fault_names_the_function_and_line(toy, target, via):
    line = toy.replace("sign.c", IN_SIGN, "*smlen = *(volatile unsigned *)0xcfff0000;")
    ran = toy.run(target, "--quick", "--via", via)
    assert_failed(ran, "test")
    finding = ran.finding("fault")
    assert (finding["function"], finding["file"], finding["line"]) == (
        "crypto_sign",
        "sign.c",
        line,
    )
    assert "cfff0000" in finding["message"]


def test_a_fault_in_a_library_names_the_caller(toy, target):
    line = toy.replace("sign.c", IN_SIGN, f"memcpy((void *)0xcfff0000, m, mlen); {IN_SIGN}")
    finding = toy.run(target, "--quick").finding("fault")
    assert (finding["file"], finding["line"]) == ("sign.c", line)


def test_abort_is_a_failure(toy, target):
    toy.prepend("sign.c", "#include <stdlib.h>")
    toy.replace("sign.c", IN_SIGN, "abort();")
    ran = toy.run(target, "--quick")
    assert_failed(ran, "test")
    assert ran.finding("fault")["function"].startswith("crypto_sign")


def test_an_endless_loop_ends_at_the_deadline(toy, target):
    line = toy.replace("sign.c", IN_SIGN, "for (volatile int spin = 1; spin;) {}")
    ran = toy.run(target, "--quick")
    assert_failed(ran, "test")
    finding = ran.finding("deadline")
    assert (finding["function"], finding["line"]) == ("crypto_sign", line)


@pytest.mark.parametrize(
    ("target", "wait"),
    [(HOST, "extern int pause(void); pause();"), (BOARD, '__asm__("cpsid i; 1: wfi; b 1b");')],
)
def test_waiting_for_ever_ends_too(toy, target, wait):
    toy.replace("sign.c", IN_SIGN, wait)
    ran = toy.run(target, "--quick")
    assert_failed(ran, "test")
    assert ran.finding("deadline")


def test_endless_printing_is_cut_off(toy):
    toy.prepend("sign.c", "#include <stdio.h>")
    toy.replace("sign.c", IN_SIGN, 'for (;;) puts("and another thing");')
    ran = toy.run(HOST, "--quick")
    assert_failed(ran, "test")
    assert ran.finding("output-limit")


def test_endless_recursion_fails_and_is_not_skipped(toy):
    toy.prepend(
        "sign.c", "static int down(volatile int *p) { int a[64] = {*p}; return down(a) + *p; }"
    )
    toy.replace("sign.c", IN_SIGN, "int top = 0; *smlen = down(&top);")
    ran = toy.run(BOARD, "--quick")
    assert_failed(ran, "test")
    assert ran.finding("stack-overflow")


def test_a_wrong_answer_names_the_record_and_the_field(toy, target):
    # Only record 1 has a message of this length, and the signature stays valid.
    drawn = "randombytes(hedge + CRYPTO_SECRETKEYBYTES, SALT_BYTES);"
    toy.replace("sign.c", drawn, f"{drawn} hedge[0] ^= mlen == 66;")
    ran = toy.run(target, "--quick")
    assert_failed(ran, "kat")
    assert ran.result["stages"]["test"] == "pass"
    assert "record 1, field sm" in ran.finding("wrong-answer")["message"]


@pytest.mark.slow
def test_a_broken_round_trip_is_traced_to_its_field(kem):
    kem.replace("kem.c", "(uint8_t)~difference_mask(", "(uint8_t)difference_mask(")
    ran = kem.run(HOST)
    assert_failed(ran, "test")
    assert ran.finding("round-trip")
    assert "record 0, field ss" in ran.finding("wrong-answer")["message"]


def test_a_write_past_a_buffer_names_it(toy, target):
    toy.replace("sign.c", IN_SIGN, f"{IN_SIGN} sm[*smlen] = 0;")
    ran = toy.run(target, "--quick")
    assert_failed(ran, "test")
    assert "signed message, at offset 81" in ran.finding("buffer-overrun")["message"]


def test_a_verifier_that_accepts_anything_fails(toy):
    toy.replace("sign.c", "memcmp(tag, sm + SALT_BYTES, HASH_BYTES) != 0", "0")
    ran = toy.run(HOST, "--quick")
    assert_failed(ran, "test")
    assert "verify accepted" in ran.finding("accepts-bad-input")["message"]


def test_the_wrong_parameter_set_is_named(toy):
    toy.replace("api.h", "CRYPTO_SECRETKEYBYTES 64", "CRYPTO_SECRETKEYBYTES 65")
    assert (
        "to 65, but for toy-signature it is 64"
        in toy.run(HOST, "--quick").finding("wrong-size")["message"]
    )


def test_one_failure_does_not_stop_the_next_target(toy):
    toy.replace("sign.c", IN_SIGN, f"{IN_SIGN}\n#ifdef __x86_64__\n__builtin_trap();\n#endif")
    ran = pqfarm("run", toy.folder, "--scheme", toy.scheme, "--quick", "--json")
    assert ran.status == 1
    assert [result["verdict"] for result in ran.document["results"]] == ["fail", "pass"]
