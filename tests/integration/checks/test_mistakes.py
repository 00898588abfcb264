import pytest

from tests.integration.checks.jobs import run
from tests.integration.checks.mistakes import AFTER_DECAPS, COMMON, OF_THE_SAME_KINDS
from tests.support.runs import BOARD, HOST, Copy


def assert_caught(mistake, folder, target):
    copy = Copy(folder, mistake.scheme)
    line = copy.replace(mistake.file, mistake.old, mistake.new.replace("@", mistake.old))
    outcome = run(copy, target, mistake.effort)
    assert (outcome.result.verdict, outcome.result.operations) == ("fail", {}), outcome.log
    assert mistake.says in outcome.said(mistake.kind)
    if mistake.located:
        places = [(finding.file, finding.line) for finding in outcome.findings(mistake.kind)]
        assert (mistake.file, line) in places


@pytest.mark.parametrize("target", [BOARD, pytest.param(HOST, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", COMMON)
def test_a_common_mistake_is_reported_with_its_cause(name, target, tmp_path):
    assert_caught(COMMON[name], tmp_path / "planted", target)


@pytest.mark.slow
@pytest.mark.parametrize("name", OF_THE_SAME_KINDS)
def test_so_is_another_of_its_kind(name, tmp_path):
    mistake = OF_THE_SAME_KINDS[name]
    assert_caught(mistake, tmp_path / "planted", mistake.target)


@pytest.mark.parametrize("file", ["encode.c", "field.h"])
def test_a_good_build_does_not_stand_in_for_a_broken_one(kem, file):
    assert run(kem, BOARD, "quick").result.verdict == "pass"
    kem.prepend(file, "#error broken since")
    (finding,) = run(kem, BOARD, "quick").findings("compile-error")
    assert (finding.file, finding.line) == (file, 1)


def total_ram(result):
    figures = result.operations["decaps"]
    return figures.stack_bytes + figures.heap_bytes + result.size.data + result.size.bss


@pytest.mark.parametrize(
    "declaration",
    [
        "static poly y[MLKEM_K]; poly sum, term;",
        pytest.param(
            'static poly y[MLKEM_K] __attribute__((section(".bss.mine"))); poly sum, term;',
            marks=pytest.mark.slow,
        ),
        pytest.param(
            "poly *y = __builtin_malloc(MLKEM_K * sizeof *y), sum, term;", marks=pytest.mark.slow
        ),
    ],
)
def test_buffers_moved_off_the_stack_stay_in_total_ram(kem, declaration):
    before = run(kem, BOARD, "quick").result
    kem.replace("pke.c", "poly y[MLKEM_K], sum, term;", declaration)
    if "malloc" in declaration:
        kem.replace("pke.c", "wipe(y, sizeof y);", "__builtin_free(y);")
    after = run(kem, BOARD, "quick").result
    assert before.operations["decaps"].stack_bytes - after.operations["decaps"].stack_bytes > 900
    assert total_ram(after) > total_ram(before) - 64


@pytest.mark.parametrize("taken_in", ["a constructor", "the first call"])
def test_memory_that_is_kept_on_the_heap_counts_for_every_operation_that_needs_it(toy, taken_in):
    keep = "static void *volatile kept; if (!kept) kept = __builtin_malloc(5000);"
    if taken_in == "a constructor":
        toy.prepend("sign.c", f"__attribute__((constructor)) void set_up(void) {{ {keep} }}")
    else:
        toy.prepend("sign.c", f"static void set_up(void) {{ {keep} }}")
        for start in ("randombytes(sk,", "memcpy(hedge, sk,", "*mlen = 0;"):
            toy.replace("sign.c", start, f"set_up(); {start}")
    operations = run(toy, BOARD, "quick").result.operations
    assert all(5_000 <= figures.heap_bytes < 5_100 for figures in operations.values())


@pytest.mark.slow
def test_a_fault_that_follows_an_overrun_names_the_overrun(kem):
    smash = "uint8_t small[8]; shake256(small, 4000, ciphertext, 8);"
    line = kem.replace("kem.c", AFTER_DECAPS, smash)
    outcome = run(kem, BOARD)
    assert outcome.result.verdict == "fail"
    assert [finding.line for finding in outcome.findings("memory-error")] == [line]
