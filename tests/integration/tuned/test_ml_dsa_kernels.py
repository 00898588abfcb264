"""The tuned arithmetic on the inputs that honest signatures never reach."""

from pathlib import Path

import pytest

from bench.symmetric import bare_program
from pqfarm.catalogue import paths
from pqfarm.catalogue.targets import find_target
from scripts.ml_dsa_tables import generated
from tests.integration.tuned.processor import needs_avx2
from tests.support.c_builds import CORTEX_M4, Compiler, run
from tests.support.runs import BOARD

FAMILY = paths.SCHEMES / "ml-dsa"
SOURCES = [
    Path(__file__).with_name("ml_dsa") / "kernels.c",
    *(FAMILY / f"shared/{name}.c" for name in ("hints", "packing", "products", "rounding")),
]
KERNELS = ["ntt", "inverse", "product", "rounding", "norm", "pairs", "hints", "packing"]

# ML-DSA-44 has its own gamma2 and widths. The farm's checks run ML-DSA-65 by default.
each_set = pytest.mark.parametrize(
    "k", [4, pytest.param(6, marks=pytest.mark.slow), pytest.param(8, marks=pytest.mark.slow)]
)


def flags(k, name):
    folders = (name, "shared", "ref", "../ml-kem/m4")
    return [f"-DPQFARM_MLDSA_K={k}", *(f"-I{FAMILY / folder}" for folder in folders)]


def test_the_tables_are_what_their_generator_writes():
    for path, text in generated().items():
        assert path.read_text() == text


@pytest.mark.slow
@each_set
def test_the_cortex_m4_kernels(k, tmp_path):
    target = find_target(BOARD)
    compiler = Compiler("arm-none-eabi-gcc", ("-O1", *CORTEX_M4, f"-I{paths.HARNESS}/runtime"))
    kernels = compiler.archive(*flags(k, "m4"), *SOURCES, *FAMILY.glob("m4/*.S"))
    runtime = bare_program.compile_objects(target, [], tmp_path)
    assert bare_program.run(target, [*runtime, kernels]).lines == KERNELS


@needs_avx2
@each_set
def test_the_avx2_kernels(k, tmp_path):
    sources = [*SOURCES, FAMILY / "avx2/ntt.c", FAMILY / "avx2/twiddles.c"]
    kernels = Compiler("gcc", ("-O1", "-mavx2", "-mbmi2")).archive(*flags(k, "avx2"), *sources)
    run("gcc", kernels, "-o", tmp_path / "kernels")
    assert run(tmp_path / "kernels").splitlines() == KERNELS
