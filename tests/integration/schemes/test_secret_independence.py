"""What the compilers make of each family's reference stays constant-time."""

import re
from pathlib import Path

import pytest

from tests.integration.schemes.references import CHEAPEST, Reference, usual_outputs
from tests.support.c_builds import CORTEX_M4, Compiler, run

SUPPRESSIONS = Path(__file__).with_name("vector_shifts.supp")
VALGRIND = ("valgrind", "--quiet", "--error-exitcode=9", f"--suppressions={SUPPRESSIONS}")
DIVISION = re.compile(r"\t[ius]?div\w*\s|__aeabi_\w*div")
OF_PUBLIC_NUMBERS = re.compile(
    r"radix_at\(list"  # NTRU Prime decodes public keys and ciphertexts.
    r"|MODULUS\(HQC_N - i\)"  # The reciprocal of a loop's counter,
    r"|x \* m\.reciprocal >> 32"  # which gcc puts down to the line that uses it.
    r"|^(uint\d+_t|element) [^=]+\];$"  # At -O0, gcc divides to align a variable-length array.
)

LEVELS = ["-O0", "-O1", "-O2", "-O3", "-Os"]
HOSTS = [Compiler(name, (level,)) for name in ("gcc", "clang") for level in LEVELS]
BOARDS = [Compiler("arm-none-eabi-gcc", (level, *CORTEX_M4)) for level in LEVELS]
SMALL = Compiler("gcc", ("-Os",))

QUICK = ["ml-kem-512", "ml-dsa-44", "ed25519", "x25519"]
# Parameter sets that take paths which the cheapest of their family does not.
OTHER_PATHS = ["ml-kem-1024", "ml-dsa-65", "ntruhrss701", "slh-dsa-sha2-192f", "hqc-1"]
SCHEMES = [*CHEAPEST.values(), *OTHER_PATHS]


def builds(schemes, compilers):
    """By default only -Os, at which compilers divide most."""
    cases = [
        pytest.param(
            Reference(scheme),
            compiler,
            id=f"{scheme}-{compiler}",
            marks=[] if scheme in QUICK and "-Os" in compiler.flags else [pytest.mark.slow],
        )
        for scheme in schemes
        for compiler in compilers
    ]
    return pytest.mark.parametrize(("reference", "compiler"), cases)


@builds(QUICK, HOSTS)
def test_no_branch_or_address_depends_on_a_secret_at_any_level(reference, compiler):
    assert reference.exchange(compiler, under=VALGRIND) == usual_outputs(reference)


@builds(
    [scheme for scheme in SCHEMES if scheme not in QUICK],
    [compiler for compiler in HOSTS if compiler.flags[0] in ("-Os", "-O3")],
)
def test_no_branch_or_address_depends_on_a_secret(reference, compiler):
    assert reference.exchange(compiler, under=VALGRIND) == usual_outputs(reference)


@pytest.mark.parametrize(
    ("scheme", "edit"),
    [
        ("ml-kem-512", ("kem.c", "copy_if(accepted,", "if (accepted) copy_if(0xFF,")),
        ("ml-dsa-44", ("signer.c", "crypto_declassify(&too_many, sizeof too_many);", "")),
    ],
    ids=["a-branch-on-rejection", "a-rejection-not-declassified"],
)
def test_a_leak_would_be_noticed(scheme, edit):
    with pytest.raises(AssertionError, match="Conditional jump or move depends on uninitialised"):
        Reference(scheme, edits=(edit,)).exchange(SMALL, under=VALGRIND)


def lines_that_divide(reference, compiler):
    objdump = "arm-none-eabi-objdump" if compiler in BOARDS else "objdump"
    archive = reference.archive(Compiler(compiler.name, (*compiler.flags, "-gdwarf-4")))
    listing = run(objdump, "-drl", archive)
    assert "_keypair>:" in listing
    lines = set()
    for row in listing.splitlines():
        if found := re.match(r"(/.+):(\d+)", row):
            file, number = Path(found[1]), int(found[2])
        elif DIVISION.search(row):
            lines.add(file.read_text().splitlines()[number - 1].strip())
    return lines


@builds(SCHEMES, HOSTS + BOARDS)
def test_only_public_numbers_are_divided(reference, compiler):
    lines = lines_that_divide(reference, compiler)
    assert [line for line in lines if not OF_PUBLIC_NUMBERS.search(line)] == []


def test_a_division_would_be_noticed():
    edit = "field.h", "(uint32_t)((uint64_t)n * RECIPROCAL(35) >> 35)", "n / MLKEM_Q"
    lines = lines_that_divide(Reference("ml-kem-512", edits=(edit,)), SMALL)
    assert ["n / MLKEM_Q" in line for line in lines] == [True]
