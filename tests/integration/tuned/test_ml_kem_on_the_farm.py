"""The tuned implementations through the farm's own checks."""

import pytest

from tests.integration.tuned.processor import needs_avx2
from tests.support.runs import BOARD, HOST, pqfarm

SETS = ["ml-kem-512", "ml-kem-768", "ml-kem-1024"]
TARGETS = {"m4": BOARD, "m4stack": BOARD, "avx2": HOST}


def result_of(scheme, name, effort):
    result = pqfarm("run", f"{scheme}/{name}", "--target", TARGETS[name], effort, "--json").result
    assert (result["verdict"], result["findings"]) == ("pass", [])
    assert result["labels"]["key-checks"] == "present"
    return result


@pytest.mark.parametrize("name", ["m4", "m4stack"])
def test_it_gives_the_published_answers(name):
    assert result_of("ml-kem-768", name, "--quick")["kat"]["published"] == "first"


@pytest.mark.parametrize(
    ("target", "names", "intended"),
    [(HOST, ["m4", "m4stack"], "cortex-m4"), (BOARD, ["avx2"], "x86-64")],
)
def test_it_is_skipped_on_the_other_architecture(target, names, intended):
    results = pqfarm("run", "ml-kem-512", *names, "--target", target, "--json").document["results"]
    assert [result["implementation"] for result in results] == names
    for result in results:
        assert result["verdict"] == "skip"
        assert f"written for {intended}" in result["findings"][0]["message"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["m4", "m4stack", pytest.param("avx2", marks=needs_avx2)])
@pytest.mark.parametrize("scheme", SETS)
def test_it_passes_every_check_in_constant_time(scheme, name):
    result = result_of(scheme, name, "--thorough")
    assert result["labels"]["constant-time"] == "clean"
    assert result["kat"]["published"] == "all"
