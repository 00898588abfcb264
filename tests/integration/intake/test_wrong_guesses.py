"""Where the farm lacks a setting it says which, with status 2. An error in the code is `fail`."""

import pytest

from tests.integration.intake.test_only_what_is_compiled import KEM, NARROW, TOY
from tests.support.repositories import written
from tests.support.runs import HOST, pqfarm

CALLS_SPARE = KEM.replace(
    "    int status = randombytes(sk",
    "    void spare(void);\n    spare();\n    int status = randombytes(sk",
)


def run(folder, *options):
    return pqfarm("run", folder, "--quick", "--json", "--target", HOST, *options)


@pytest.mark.parametrize(
    ("changes", "line", "options"),
    [
        (
            {"kem.c": f'#include "deep.h"\n{KEM}', "parts/deep.h": ""},
            'include_folders = ["parts"]',
            ["-I", "parts"],
        ),
        (
            {"kem.c": f'#ifndef LEVEL\n#error "Choose one."\n#endif\n{KEM}'},
            "defines = { LEVEL = ... }",
            ["-DLEVEL=3"],
        ),
        ({"kem.c": CALLS_SPARE, "parts/spare.c": "void spare(void) {}"}, '"parts/spare.c"]', None),
    ],
    ids=["header", "macro", "source"],
)
def test_the_finding_gives_the_line_that_settles_it(tmp_path, changes, line, options):
    ran = run(written(tmp_path, TOY | changes))
    assert (ran.status, ran.result["verdict"]) == (2, "skip")
    message = ran.finding("cannot-build")["message"]
    assert all(part in message for part in ("Tried: compiling kem.c", "Missing: ", line))
    if options:
        assert run(tmp_path, *options).result["verdict"] == "pass"


def test_a_function_that_is_nowhere_is_the_codes_own_error(tmp_path):
    ran = run(written(tmp_path, TOY | {"kem.c": CALLS_SPARE}))
    assert (ran.status, ran.result["findings"][0]["kind"]) == (1, "link-error")


@pytest.mark.slow
def test_files_can_be_left_out_and_an_include_folder_can_lie_beside_the_code(tmp_path):
    files = {
        "code/api.h": TOY["api.h"],
        "code/kem.c": CALLS_SPARE,
        "code/old.c": "void spare(void) { typo; }",
    }
    folder = written(
        tmp_path, files | {"common/entropy.h": NARROW, "common/spare.c": "void spare(void) {}"}
    )
    ran = run(folder, "-I", folder / "common", "--leave-out", "code/old*")
    assert ran.result["verdict"] == "pass", ran.stdout
    assert "names no folder" in run(folder, "-I", "comon").stderr
