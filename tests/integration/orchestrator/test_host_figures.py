"""A host's speed drifts. Neither the order of a ranking nor a ratio may follow it."""

import pytest

from pqfarm.model.hosts import Conditions, HostRecord
from tests.integration.orchestrator.entries import enter, names, tables

QUIET = Conditions(governor=None, turbo=None, smt=None, cpus=2, load=0)
TIMES = "\N{MULTIPLICATION SIGN}"


def on_host(api, name, cycles, ratio=None, yardstick=None, constructors=0, doubt=None, **more):
    host = HostRecord(conditions=QUIET, peak_memory_bytes=None, yardstick=yardstick)
    result = {"host": host, "constructor_cycles": constructors, "doubt": doubt}
    return enter(api, name, cycles, ratio=ratio, target="x86-64", result=result, **more)


def encaps(api):
    lines = api.get("/api/v1/comparison?row=1&row=2", None).json()["lines"]
    return next(line["cells"] for line in lines if line["metric"] == "encaps")


def test_a_scheme_timed_on_a_slow_host_stays_ahead_of_a_slower_one(api):
    on_host(api, "768", 200_000, 1, yardstick=2_000)
    on_host(api, "1024", 150_000, 1, yardstick=1_000, scheme="ml-kem-1024")
    rows = tables(api)[0]["rows"]
    assert [(row["implementation"], row["ranked_as"]) for row in rows] == [
        ("768", 300_000),
        ("1024", None),
    ]
    assert "counts as 300,000" in api.get("/leaderboard", None).text
    assert "Ranked as 300,000" in api.get("/api/v1/leaderboard?format=latex", None).text


def test_without_a_yardstick_the_page_does_not_vouch_for_the_order(api):
    on_host(api, "768", 200_000, 1)
    assert "the order may be off" in api.get("/leaderboard", None).text


def test_two_schemes_were_not_timed_in_turns(api):
    on_host(api, "768", 200_000, 1, yardstick=1_000)
    on_host(api, "1024", 300_000, 1, yardstick=1_000, scheme="ml-kem-1024")
    assert [cell["ratio"] for cell in encaps(api)] == [1, None]
    for path in ("/compare?row=1&row=2", "/api/v1/comparison?row=1&row=2&format=md"):
        assert "not timed in turns" in api.get(path, None).text


def test_a_ratio_comes_with_the_figures_that_it_is_of(api):
    on_host(api, "under load", 635_233, 1)
    on_host(api, "idle", 481_814, 0.995)
    first, second = encaps(api)
    assert second["ratio"] == pytest.approx(0.995)
    assert second["adjusted"] / first["adjusted"] == pytest.approx(0.995, rel=1e-5)
    for path in ("/compare?row=1&row=2", "/api/v1/comparison?row=1&row=2&format=md"):
        assert f"counts as {second['adjusted']:,}" in api.get(path, None).text


@pytest.mark.parametrize(
    ("job", "shown"),
    [
        ({"ratio": 0.7}, f"1.40{TIMES}"),
        ({"options": {"effort": "quick"}}, "not timed in turns"),
        ({"ratio": 0.7, "doubt": "noisy"}, "The host was too busy"),
    ],
)
def test_a_job_is_set_against_the_best_known_only_by_paired_runs(api, job, shown):
    on_host(api, "champion", 1_000, 0.5)
    page = api.get(f"/jobs/{on_host(api, 'mine', 2_400, publish=False, **job)}").text
    assert shown in page
    assert f"2.40{TIMES}" not in page
    assert (f"1.40{TIMES}" in page) == (job == {"ratio": 0.7})


def test_constructors_count_once_on_a_host(api):
    on_host(api, "tables at start-up", 900, 0.9, constructors=400)
    on_host(api, "plain", 1_000, 1)
    on_host(api, "a small table", 900, 0.9, constructors=200)
    assert names(api) == ["a small table", "plain", "tables at start-up"]
    assert names(api, "sort=encaps")[-1] == "plain"
