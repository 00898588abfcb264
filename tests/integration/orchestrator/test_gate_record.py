"""What a project's commits are compared with, and what the farm records of them."""

import re

import pytest

from pqfarm.model.errors import FarmError
from tests.support.runs import BOARD, HOST

SLOW = 1_880_000


def listed(pushes, query=""):
    """Each commit's outcome on the history page, oldest first."""
    page = pushes.api.get(f"/projects/lattice?{query}").text
    return re.findall(r'<span class="status (\w+)">([\w ]+)</span>', page)[::-1]


def charted(pushes):
    page = pushes.api.get("/projects/lattice").text
    chart = page.partition("<b>encaps cycles</b>")[2].partition("</figure>")[0]
    return [int(one.replace(",", "")) for one in re.findall(r"<title>[^:]*: ([\d,]+)", chart)]


def outcomes(pushes):
    return [one["outcome"] for one in pushes.report["judgements"]]


def test_the_history_shows_the_gates_outcome(pushes):
    scripts = [{}, {"leaks": ["pack"]}, {"verdict": "skip"}, {"verdict": "fail"}, {}]
    assert [pushes.push("A change", **script) for script in scripts] == [0, 1, 1, 1, 0]
    words = ["new", "regressed", "regressed", "failed", "passed"]
    assert listed(pushes) == [*zip(["pass", "fail", "fail", "fail", "pass"], words, strict=True)]
    commits = pushes.send("GET", "/commits").json()["commits"]
    assert [one["outcome"] for one in reversed(commits)] == words
    assert "regressed" in pushes.api.get("/submissions/2").text
    assert "regressed" in pushes.api.get("/jobs/2").text


def test_a_later_push_that_takes_no_step_is_shown_as_regressed(pushes):
    pushes.commit("Start")
    pushes.git("switch", "--create", "topic")
    assert [pushes.push(subject, cycles=SLOW) for subject in ("Slow", "Still slow")] == [1, 1]
    assert listed(pushes, "branch=topic") == [("fail", "regressed")] * 2
    assert pushes.api.get("/projects/lattice?branch=topic").text.count("neither fixed nor") == 1
    assert listed(pushes, "branch=main") == [("skip", "not gated")]


@pytest.mark.parametrize("gated", [True, False])
def test_a_fix_is_compared_with_the_last_commit_that_passed(pushes, gated):
    good = pushes.commit("Good")
    assert not gated or pushes.gate() == 0
    assert [pushes.push(subject, verdict="fail") for subject in ("Wrong", "Wrong too")] == [1, 1]
    assert pushes.push("Fix", cycles=2_500_000) == 1
    assert pushes.moves() == [("Fix", 1_000_000, 2_500_000)]
    assert pushes.steps()[0].base_commit == good


def test_a_commit_that_could_not_be_compared_is_neither_a_base_nor_charted(pushes):
    pushes.push("Good", HOST)
    pushes.push("Wrong", HOST, verdict="fail")
    pushes.commit("Fix", cycles=2_500_000)
    assert pushes.gate(HOST, base="HEAD^") == 3
    assert pushes.push("Next", HOST, cycles=2_500_000) == 1
    assert charted(pushes) == [1_000, 2_500]


def test_a_branch_from_a_wrong_commit_is_compared_with_the_last_that_passed(pushes):
    assert [pushes.push("Good"), pushes.push("Wrong", verdict="fail")] == [0, 1]
    pushes.git("switch", "--create", "fix")
    assert pushes.push("Fix", cycles=2_500_000) == 1
    assert pushes.moves() == [("Fix", 1_000_000, 2_500_000)]


def test_a_branch_is_not_blamed_for_the_default_branchs_regression(pushes):
    assert [pushes.push("Good"), pushes.push("Slow", cycles=SLOW)] == [0, 1]
    pushes.git("switch", "--create", "topic")
    assert pushes.push("Unrelated", cycles=SLOW + 1) == 0


def test_the_first_commit_to_pass_is_new(pushes):
    assert [pushes.push("Wrong", verdict="fail"), pushes.push("Fix")] == [1, 0]
    assert outcomes(pushes) == ["new"]


def test_the_default_branch_fails_while_a_regression_stands(pushes):
    pushes.push("Good")
    assert [pushes.push(subject, cycles=SLOW) for subject in ("Slow", "Next")] == [1, 1]
    assert pushes.push("Better", cycles=1_400_000) == 1
    assert [pushes.push("Mended"), pushes.push("Next")] == [0, 0]
    assert pushes.moves() == [
        ("Slow", 1_000_000, SLOW),
        ("Better", SLOW, 1_400_000),
        ("Mended", 1_400_000, 1_000_000),
    ]


def test_an_acceptance_lets_the_default_branch_pass_until_it_is_withdrawn(pushes):
    pushes.push("Good")
    pushes.push("Slow", cycles=SLOW)
    (step,) = pushes.steps()
    pushes.accept(step)
    assert pushes.push("Better", cycles=1_500_000) == 0
    pushes.send("DELETE", f"/steps/{step.id}/acceptance")
    assert pushes.push("Next", cycles=1_500_000) == 1
    assert pushes.moves() == [("Slow", 1_000_000, SLOW), ("Better", SLOW, 1_500_000)]
    pushes.accept(step)
    assert pushes.gate() == 0


def test_each_implementation_and_target_has_its_own_last_pass(pushes):
    pushes.commit("Add one", name="small", verdict="fail")
    pushes.push("Good", BOARD, HOST)
    pushes.push("Faster", BOARD, cycles=500_000)
    pushes.push("Slow again", BOARD, HOST)
    found = {
        (one["implementation"], one["target"]): one["outcome"]
        for one in pushes.report["judgements"]
    }
    assert found == {
        ("fast", BOARD): "regressed",
        ("fast", HOST): "passed",
        ("small", BOARD): "failed",
        ("small", HOST): "failed",
    }
    pushes.commit("Next")
    assert pushes.gate(names=["fast"]) == 1


def test_a_new_name_does_not_escape_a_regression(pushes):
    pushes.push("Good")
    pushes.push("Slow", cycles=SLOW)
    pushes.git("mv", "fast", "quick")
    assert pushes.push("Rename", name="quick", cycles=SLOW) == 1


def test_a_push_waits_for_the_outcome_of_the_one_before(pushes, monkeypatch):
    pushes.push("Good")
    with monkeypatch.context() as no_agent:
        no_agent.setattr(pushes, "answer", lambda: None)
        pushes.commit("Slow", cycles=SLOW)
        with pytest.raises(FarmError, match="still queued"):
            pushes.gate(timeout=0)
    assert pushes.push("Next", cycles=SLOW) == 1
    assert pushes.moves() == [("Slow", 1_000_000, SLOW)]


@pytest.mark.parametrize(("script", "then"), [({"leaks": ["pack"]}, 0), ({"verdict": "skip"}, 2)])
def test_a_regression_without_a_figure_stands_until_it_is_accepted(pushes, script, then):
    pushes.push("Good")
    assert [pushes.push(subject, **script) for subject in ("Worse", "Next")] == [1, 1]
    acceptance = "/jobs/2/acceptance"
    assert pushes.send("PUT", "/jobs/1/acceptance").status_code == 409
    assert pushes.send("PUT", acceptance, "other submitter").status_code == 404
    assert pushes.send("PUT", acceptance, reason="It is public").status_code == 200
    assert pushes.push("Accepted", **script) == then
    assert pushes.send("DELETE", acceptance).status_code == 200
    assert pushes.push("Withdrawn", **script) == 1
    pushes.send("PUT", acceptance)
    assert pushes.push("Another leak", leaks=["pack", "reduce"]) == 1


def test_the_same_sources_take_their_steps_once_on_a_busy_host(pushes):
    pushes.push("Good", HOST)
    pushes.push("Slow", HOST, cycles=2_000_000)
    (step,) = pushes.steps()
    pushes.accept(step)
    for pushes.load, pushes.noise in ((3, 0.7), (2, 1.45)):
        assert pushes.gate(HOST) == 0
    assert pushes.moves() == [("Slow", 1_000_000, 2_000_000)]
    before, after = charted(pushes)
    assert after / before - 1 == step.percent / 100 == 1


def test_a_hosts_steps_follow_on_from_each_other_whatever_the_load(pushes):
    pushes.push("Good", HOST)
    pushes.push("Slow", HOST, cycles=2_000_000)
    pushes.load, pushes.noise = 3, 1.45
    pushes.push("Same sources", HOST, cycles=2_000_000)
    pushes.noise = 1.08
    pushes.push("Within the noise of both", HOST, cycles=2_000_001)
    pushes.noise = 1
    pushes.push("Slower", HOST, cycles=3_000_000)
    assert pushes.moves() == [("Slow", 1_000_000, 2_000_000), ("Slower", 2_000_000, 3_000_000)]
    assert [step.percent for step in pushes.steps()] == [100, 50]
    assert charted(pushes) == [1_000, 2_000, 2_000, 2_000, 3_000]
    pushes.api.http.delete("/api/v1/submissions/2", headers=pushes.api.headers("submit"))
    assert charted(pushes) == [1_000, 2_000, 2_000, 3_000]


def test_a_tighter_threshold_records_the_step_that_it_fails(pushes):
    pushes.push("Good")
    assert pushes.push("Slightly slower", cycles=1_005_000) == 0
    assert pushes.gate(threshold="0") == 1
    assert pushes.moves() == [("Slightly slower", 1_000_000, 1_005_000)]


@pytest.mark.parametrize("public", [True, False])
def test_steps_and_acceptances_outlive_their_submission(api, pushes, public):
    pushes.push("Good")
    pushes.send("PUT", public=True, licence="MIT")
    pushes.push("Masked", cycles=SLOW)
    pushes.accept(pushes.steps()[0])
    if not public:
        api.post("/submissions/2/unpublish", "submit")
    assert "regressions and improvements stay" in api.get("/submissions/2/delete").text
    assert api.http.delete("/api/v1/submissions/2", headers=api.headers("submit")).is_success

    (step,) = pushes.steps()
    assert (step.subject, step.accepted.reason) == ("Masked", "Masking")
    assert "Masking" in api.get("/projects/lattice/commits/2").text
    assert len(pushes.steps(caller=None)) == public
    assert ("Masked" in api.get("/projects/lattice", None).text) == public
    assert api.sql("SELECT count(*) FROM grafana_public.commit_steps") == [public]
    assert pushes.push("Next", cycles=SLOW) == 0
    assert len(pushes.steps()) == 1
    assert pushes.send("DELETE").status_code == 204
