"""The tuned implementations of ML-DSA through the farm's own checks."""

import pytest

from tests.integration.tuned.processor import needs_avx2
from tests.support.runs import BOARD, HOST, pqfarm


def passing(implementation, target, *effort):
    result = pqfarm("run", implementation, "--target", target, *effort, "--json").result
    assert (result["verdict"], result["findings"]) == ("pass", [])
    return result


@pytest.mark.parametrize("name", ["m4", "m4stack"])
def test_it_gives_the_published_answers(name):
    assert passing(f"ml-dsa-65/{name}", BOARD, "--quick")["kat"]["published"] == "first"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("target", "names", "intended"),
    [(HOST, ["m4", "m4stack"], "cortex-m4"), (BOARD, ["avx2"], "x86-64")],
)
def test_it_is_skipped_on_the_other_architecture(target, names, intended):
    results = pqfarm("run", "ml-dsa-44", *names, "--target", target, "--json").document["results"]
    assert [(each["implementation"], each["verdict"]) for each in results] == [
        (name, "skip") for name in names
    ]
    assert all(f"written for {intended}" in each["findings"][0]["message"] for each in results)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "target", "effort"),
    [
        ("m4", "virtual-nucleo-l4r5zi", []),  # ML-DSA-87 does not fit the usual board.
        ("m4stack", BOARD, []),
        pytest.param("avx2", HOST, ["--thorough"], marks=needs_avx2),
    ],
)
@pytest.mark.parametrize("scheme", ["ml-dsa-44", "ml-dsa-65", "ml-dsa-87"])
def test_it_passes_its_checks_in_constant_time(scheme, name, target, effort):
    assert passing(f"{scheme}/{name}", target, *effort)["labels"]["constant-time"] == "clean"
