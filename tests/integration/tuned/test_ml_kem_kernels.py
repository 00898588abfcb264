"""The tuned arithmetic on the inputs that honest exchanges never reach."""

from pathlib import Path

import pytest

from bench.symmetric import bare_program
from pqfarm.catalogue import paths
from pqfarm.catalogue.targets import find_target
from scripts.ml_kem_tables.files import generated
from tests.integration.tuned.processor import needs_avx2
from tests.support.c_builds import CORTEX_M4, Compiler, run
from tests.support.runs import BOARD

FAMILY = paths.SCHEMES / "ml-kem"
PROGRAMS = Path(__file__).with_name("ml_kem")
KERNELS = ["ntt", "inverse", "product", "encode", "u", "v", "message", "modulus"]

# The largest set has the longest sums, and widths that do not fill whole bytes.
each_set = pytest.mark.parametrize(
    "k", [pytest.param(2, marks=pytest.mark.slow), pytest.param(3, marks=pytest.mark.slow), 4]
)


def flags(k, *folders):
    return [f"-DPQFARM_MLKEM_K={k}", *(f"-I{FAMILY / folder}" for folder in (*folders, "ref"))]


def test_the_tables_are_what_their_generator_writes():
    for path, text in generated().items():
        assert path.read_text() == text


@each_set
def test_the_cortex_m4_kernels(k, tmp_path):
    target = find_target(BOARD)
    sources = [PROGRAMS / "m4_kernels.c", FAMILY / "m4/encode.c", *FAMILY.glob("m4*/*.S")]
    compiler = Compiler("arm-none-eabi-gcc", ("-O2", *CORTEX_M4, f"-I{paths.HARNESS}/runtime"))
    kernels = compiler.archive(*flags(k, "m4", "m4stack"), *sources)
    runtime = bare_program.compile_objects(target, [], tmp_path)
    assert bare_program.run(target, [*runtime, kernels]).lines == [*KERNELS, "comparison"]


@needs_avx2
@each_set
def test_the_avx2_kernels(k, tmp_path):
    sources = [FAMILY / "avx2" / name for name in ("encode.c", "poly.c", "tables.c")]
    compiler = Compiler("gcc", ("-O1", "-mavx2"))
    kernels = compiler.archive(*flags(k, "avx2"), PROGRAMS / "avx2_kernels.c", *sources)
    run("gcc", kernels, "-o", tmp_path / "kernels")
    assert run(tmp_path / "kernels").splitlines() == KERNELS
