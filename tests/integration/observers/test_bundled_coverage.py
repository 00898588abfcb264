"""Holds the manual's list of what a default job never runs of the bundled ML-KEM and ML-DSA."""

import re
from functools import cache

import pytest

from pqfarm.model.coverage import Coverage
from tests.support.runs import BOARD, TESTS, pqfarm

pytestmark = pytest.mark.slow

MANUAL = (TESTS.parent / "docs/reference/coverage.md").read_text()
SETS = {"ML-KEM": ("512", "768", "1024"), "ML-DSA": ("44", "65", "87")}
IMPLEMENTATIONS = ("ref", "m4", "m4stack")
JOBS = [
    (family, size, name) for family in SETS for size in SETS[family] for name in IMPLEMENTATIONS
]


@cache
def coverage(family, size, name):
    what = f"{family.lower()}-{size}/{name}"
    target = "virtual-nucleo-l4r5zi" if what == "ml-dsa-87/m4" else BOARD
    result = pqfarm("run", what, "--target", target, "--via", "direct", "--json").result
    assert result["verdict"] == "pass", result["findings"]
    return Coverage(**result["coverage"])


def with_gaps(*job):
    return {one.function for one in (*coverage(*job).missed, *coverage(*job).missed_directions)}


def listed(family):
    cells = re.findall(rf"^\| {family} \| (`.*?`) \|", MANUAL, re.M)
    return set(re.findall(r"\w+", " ".join(cells)))


@pytest.mark.parametrize(("family", "size", "name"), JOBS)
def test_every_gap_is_listed(family, size, name):
    assert with_gaps(family, size, name) <= listed(family)
    cells = re.search(rf"^\| {family} \| (\d.*) \|$", MANUAL, re.M)[1].split("|")
    most = cells[IMPLEMENTATIONS.index(name)].split(",")[SETS[family].index(size)]
    found = coverage(family, size, name)
    assert found.branches - found.both_ways <= int(most)


@pytest.mark.parametrize("family", SETS)
def test_nothing_is_listed_that_runs(family):
    assert listed(family) <= set().union(*(with_gaps(*job) for job in JOBS if job[0] == family))
