"""NIST's vectors, through every interface that the reference has, hold for `avx2` too."""

import pytest

from tests.integration.schemes.ml_dsa import test_ml_dsa_answers as reference_tests
from tests.integration.tuned.processor import needs_avx2
from tests.integration.tuned.test_ml_kem_avx2 import Avx2

pytestmark = needs_avx2


@pytest.fixture(
    scope="module",
    params=[
        pytest.param("ml-dsa-44", marks=pytest.mark.slow),
        "ml-dsa-65",
        pytest.param("ml-dsa-87", marks=pytest.mark.slow),
    ],
)
def dsa(request, tmp_path_factory):
    return Avx2(request.param, tmp_path_factory.mktemp("avx2"))


@pytest.mark.parametrize(
    "check",
    [
        reference_tests.test_acvp_key_generation,
        reference_tests.test_acvp_signing,
        reference_tests.test_acvp_verification,
    ],
)
def test_as_the_reference(dsa, check):
    check(dsa)
