"""pqfarm.toml states what cannot be detected."""

import pytest

from pqfarm.intake.inspection import inspect_files
from pqfarm.model.errors import BadInput
from pqfarm.model.recipes import Recipe
from tests.support import toy_kem
from tests.support.packing import files_of
from tests.support.runs import BOARD, HOST, pqfarm


def stating(text, layout="nist"):
    (found,) = inspect_files(files_of(layout) | {"pqfarm.toml": text.encode()}).implementations
    return found


def test_a_library_with_no_api_h_and_two_parameter_sets(copy_of):
    results = pqfarm("run", copy_of("library"), "--quick", "--json").document["results"]
    assert [(one["scheme"], one["target"], one["verdict"]) for one in results] == [
        ("toy-kem", HOST, "pass"),
        ("toy-kem", BOARD, "pass"),
        ("toy-kem-long", HOST, "pass"),
        ("toy-kem-long", BOARD, "skip"),
    ]
    assert {one["kat"]["sha256_first"] for one in results[:2]} == {toy_kem.FIRST_DIGEST}
    assert results[2]["sizes"]["ciphertext"] == 48


def test_what_is_stated_adds_to_what_is_detected():
    found = stating(
        'version = 1\nname = "fast"\nlicense = "MIT"\ncredit = "Us"\nflags = ["-funroll-loops"]\n'
        "defines = { UNROLL = 4, TABLES = true }\n[on.cortex-m4]\ndefines = { UNROLL = 2 }\n"
    )
    assert (found.name, found.licence, found.credit, found.layout) == ("fast", "MIT", "Us", "nist")
    recipe = Recipe.of(found.tree)
    assert recipe.flags == ("-funroll-loops",)
    assert recipe.defines.items() >= {"TOY_ROUND": "3", "UNROLL": "4", "TABLES": "1"}.items()
    assert recipe.compilation_for("cortex-m4").defines["UNROLL"] == "2"
    assert recipe.expected.records[0] == toy_kem.FIRST_DIGEST


def test_folder_files_and_sources_take_patterns():
    found = stating(
        'version = 1\nfolder = "Reference_Implementation\\\\crypto_kem/toy-kem/"\n'
        'files = ["*.h", "kem.c", "rng.c"]\nsources = ["k*.c"]\n'
    )
    assert set(found.tree.files) == {"api.h", "rng.h", "kem.c", "rng.c", "pqfarm.toml"}
    assert Recipe.of(found.tree).sources == ("kem.c",)


def test_a_stated_prefix_serves_the_sizes_and_the_functions(copy_of):
    folder = copy_of("pqclean") / "crypto_kem/toy-kem/clean"
    for path in (folder / "api.h", folder / "kem.c"):
        path.write_text(path.read_text().replace("PQCLEAN_TOYKEM_CLEAN_", "mine_"))
    # A second set of sizes, so that the prefix cannot be told.
    (folder / "api.h").write_text(
        "#define other_CRYPTO_PUBLICKEYBYTES 1\n" + (folder / "api.h").read_text()
    )
    (folder / "pqfarm.toml").write_text('version = 1\nprefix = "mine_"\n')
    ran = pqfarm("run", folder, "--target", HOST, "--quick", "--json")
    assert ran.result["verdict"] == "pass"


@pytest.mark.parametrize("layout", ["pqclean", "nist", "supercop", "pqm4-2018"])
def test_stored_sources_can_be_handed_in_again(layout):
    (first,) = inspect_files(files_of(layout)).implementations
    (again,) = inspect_files(first.tree.files, f"new:{first.scheme.id}").implementations
    assert again.tree.hash == first.tree.hash


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('name = "x"', "needs a first line `version = 1`"),
        ("version = 2", "this pqfarm reads 1"),
        ("version = 1\nname = x\n", "line 2"),
        ("version = 1\nsorces = []", "sorces"),
        ('version = 1\nflags = ["-fplugin=./x.so"]', "-fplugin"),
        ('version = 1\nflags = ["-Wl,-T,x"]', "-Wl,-T,x"),
        ('version = 1\nflags = ["-DX"]', "-D belongs in defines"),
        ('version = 1\ninclude_folders = ["../x"]', "not a path within the folder"),
        ('version = 1\nscheme = "ml-kem-769"', "ml-kem-768"),
        ('version = 1\ntargets = ["x86_65"]', "x86-64"),
        ('version = 1\n[on.cortex-m44]\nflags = ["-O2"]', "cortex-m4"),
        ('version = 1\n[implementations]\nname = "x"', "[[implementations]]"),
        ('version = 1\nfolder = "nowhere"', "nowhere"),
        ('version = 1\nfolder = "crypto_kem/toykem/ref"\nsources = ["x.c"]', "x.c matches no"),
    ],
)
def test_a_mistake_is_named(text, said):
    with pytest.raises(BadInput) as raised:
        stating(text, "supercop")
    assert said in str(raised.value)
