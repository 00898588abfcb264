"""Which reference each implementation of a checkout gets."""

import shutil

import pytest

from pqfarm.catalogue.schemes import find_scheme
from pqfarm.model.errors import BadInput
from pqfarm.model.recipes import Recipe
from pqfarm_cli.arguments.references import with_references
from pqfarm_cli.arguments.selection import select
from tests.support.runs import TESTS

LAYOUTS = TESTS / "fixtures" / "layouts"
M4, REF = "crypto_kem/toy-kem/m4", "mupq/crypto_kem/toy-kem/ref"


@pytest.fixture
def pqm4(tmp_path):
    return shutil.copytree(LAYOUTS / "pqm4", tmp_path / "pqm4")


def references(what, *names, other=None, scheme=None):
    found = select(str(what), scheme, names)
    chosen = with_references(found, str(what), other and str(other), scheme)
    return [one.reference and (one.reference.loaded.name, one.reference.origin) for one in chosen]


@pytest.mark.parametrize(
    "place",
    [
        REF,
        "crypto_kem/toy-kem/ref",
        "mupq/pqclean/crypto_kem/toy-kem/clean",
        "mupq/crypto_kem/toy-kem/opt",
    ],
)
def test_a_sibling_is_found_from_the_checkout_and_from_one_folder(pqm4, place):
    aside = (pqm4 / REF).rename(pqm4 / "aside")
    (pqm4 / place).parent.mkdir(parents=True, exist_ok=True)
    aside.rename(pqm4 / place)
    sibling = (place.rpartition("/")[2], "sibling")
    assert references(pqm4) == [sibling, None]
    assert references(pqm4, "m4") == references(pqm4 / M4) == [sibling]
    assert references(pqm4 / M4, other="none") == [None]


def test_a_nist_submission_uses_its_reference_implementation(tmp_path):
    top = shutil.copytree(LAYOUTS / "nist", tmp_path / "nist")
    fast = shutil.copytree(top / "Reference_Implementation", top / "Optimized_Implementation")
    with (fast / "crypto_kem/toy-kem/kem.c").open("a") as source:
        source.write("int faster;\n")
    assert references(top) == [("ref", "sibling"), None]
    assert references(fast / "crypto_kem/toy-kem") == [("ref", "sibling")]


def test_another_version_or_scheme_is_no_sibling(pqm4):
    api = pqm4 / REF / "api.h"
    shutil.copytree(pqm4 / REF, pqm4 / "mupq/crypto_kem/other-kem/ref")
    text = "#define PQM4\n" + api.read_text()  # So that its sizes can be read.
    (pqm4 / M4 / "api.h").write_text(text)
    api.write_text(text.replace("(3 * TOY_WORDS)", "(5 * TOY_WORDS)"))
    assert references(pqm4, "m4") == references(pqm4 / M4) == [None]
    assert "has other sizes" in select(str(pqm4), None, ["m4"])[0].warnings[-1]


def test_nothing_outside_the_checkout_is_read(pqm4, tmp_path):
    (pqm4 / REF).symlink_to((pqm4 / REF).rename(tmp_path / "ref"))
    assert references(pqm4 / M4) == [None]


def test_a_named_reference_comes_before_a_sibling_and_after_a_bundled_one(pqm4, capsys):
    assert references(pqm4 / M4, other=LAYOUTS / "pqclean") == [("clean", "named")]
    assert references(pqm4 / M4, other=pqm4) == [("ref", "named")]
    assert references("ml-kem-512/ref", other=pqm4) == [None]
    assert "ml-kem-512 has a bundled reference, which is used" in capsys.readouterr().err


def test_a_bundled_implementation_brings_its_parameter_set(pqm4):
    (one,) = with_references(select(str(pqm4 / M4), None), "", "ml-kem-512/ref", None)
    assert (
        Recipe.of(one.reference.loaded.tree).defines
        == find_scheme("ml-kem-512").scheme.defines
        != {}
    )


@pytest.mark.parametrize(
    ("what", "other", "cause"),
    [
        (M4, "nowhere", "There is no folder or archive"),
        (REF, M4, "A reference runs on x86-64"),
        (REF, REF, "cannot be its own reference"),
    ],
)
def test_an_unsuitable_reference_is_refused_by_name(pqm4, what, other, cause):
    with pytest.raises(BadInput, match=f"In --reference .*{other}: .*{cause}"):
        references(pqm4 / what, other=pqm4 / other)
