"""What the reference is held to, from NIST's vectors to refused keys, holds for `avx2` too."""

import ctypes

import pytest

from pqfarm.catalogue.schemes import find_scheme
from pqfarm.model.recipes import Recipe
from tests.integration.schemes.libraries import Library
from tests.integration.schemes.ml_kem import test_ml_kem_answers as reference_tests
from tests.integration.tuned.processor import needs_avx2
from tests.support.c_builds import HOST
from tests.support.runs import TESTS

pytestmark = needs_avx2


class Avx2(Library):
    def __init__(self, scheme_id, folder):
        entry = find_scheme(scheme_id)
        tree = entry.load("avx2").tree
        tree.write_to(folder)
        self.scheme, self.sizes = entry.scheme, entry.scheme.sizes
        macros = [f"-D{name}={value}" for name, value in entry.scheme.defines.items()]
        flags = ["-shared", "-O1", *Recipe.of(tree).flags, *macros]
        others = [
            TESTS / "integration/schemes/supplied_randomness.c",
            TESTS.parent / "harness/symmetric/x86-64/keccak4x.c",
        ]
        self.functions = ctypes.CDLL(str(HOST.link(*flags, *folder.glob("*.c"), *others)))


@pytest.fixture(
    scope="module",
    params=[
        "ml-kem-512",
        pytest.param("ml-kem-768", marks=pytest.mark.slow),
        pytest.param("ml-kem-1024", marks=pytest.mark.slow),
    ],
)
def kem(request, tmp_path_factory):
    return Avx2(request.param, tmp_path_factory.mktemp("avx2"))


@pytest.mark.parametrize(
    "check",
    [
        reference_tests.test_acvp_key_generation,
        reference_tests.test_acvp_encapsulation,
        reference_tests.test_acvp_decapsulation,
        reference_tests.test_acvp_modulus_check,
        reference_tests.test_acvp_hash_check,
        reference_tests.test_modulus_check_sees_every_coefficient_and_draws_the_line_at_q,
        reference_tests.test_a_change_to_any_ciphertext_byte_gives_the_rejection_key,
        reference_tests.test_failed_randomness_is_reported,
        reference_tests.test_a_refused_key_leaves_the_outputs_as_they_were,
    ],
)
def test_as_the_reference(kem, check):
    check(kem)
