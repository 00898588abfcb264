"""A project's commits, baselines and steps."""

import pytest

from pqfarm.model.epoch import EPOCH
from tests.integration.orchestrator.ci_runs import Ci, sha


@pytest.fixture
def ci(api):
    return Ci(api)


def moves(steps):
    return [(step.commit, step.direction, step.before, step.after) for step in steps]


def test_a_missing_baseline_is_queued_once_and_reaches_the_heads_agent(api, ci):
    ci.cycles[1] = 1_000_000
    base, head = ci.push(2, 1_001_000, base=1, branch="topic")
    assert base.spec.baseline is None
    assert head.spec.baseline.result == api.job(base.job_id).result
    assert len(ci.push(3, 1_002_000, base=1, branch="topic")) == 1

    api.sql(f"UPDATE platforms SET epoch = {EPOCH - 1}, fingerprint = 'of an earlier epoch'")
    assert len(ci.push(4, 1_003_000, base=1, branch="topic")) == 2


def test_the_default_branch_records_each_step_with_its_commit(ci):
    ci.push(1, 1_000_000)
    for number, cycles in enumerate((1_005_000, 1_100_000, 900_000), start=2):
        ci.push(number, cycles, base=number - 1)
    ci.push(3, 1_100_000, base=2)
    assert moves(ci.steps()) == [
        (sha(3), "regression", 1_005_000, 1_100_000),
        (sha(4), "improvement", 1_100_000, 900_000),
    ]


def test_a_branch_takes_a_step_once_however_often_it_is_pushed(ci):
    ci.push(1, 1_000_000)
    for number, cycles in enumerate((1_100_000, 1_100_500, 1_000_001), start=2):
        ci.push(number, cycles, base=1, branch="topic")
    ci.push(2, 1_100_000, base=1, branch="topic")
    assert moves(ci.steps("branch=topic")) == [
        (sha(2), "regression", 1_000_000, 1_100_000),
        (sha(4), "improvement", 1_100_000, 1_000_001),
    ]


def test_an_accepted_step_passes_and_a_further_one_does_not(ci):
    ci.push(1, 1_000_000)
    (slow,) = ci.push(2, 1_100_000, base=1, branch="topic")
    acceptance = f"/steps/{ci.steps()[0].id}/acceptance"
    assert ci.outcome(slow, "topic", 1) == "regressed"
    assert ci.send("PUT", acceptance, reason="Masking").json()["accepted"] == {
        "by": "submit",
        "reason": "Masking",
    }
    assert ci.outcome(slow, "topic", 1) == "passed"
    (slower,) = ci.push(3, 1_150_000, base=1, branch="topic")
    assert ci.outcome(slower, "topic", 1) == "regressed"

    (merged,) = ci.push(4, 1_100_000, base=1)
    assert ci.outcome(merged, "main", 1) == "passed"
    (unrelated,) = ci.push(5, 1_090_000, base=1, branch="other")
    assert ci.outcome(unrelated, "other", 1) == "regressed"

    assert ci.send("DELETE", acceptance).json()["accepted"] is None
    assert ci.outcome(slow, "topic", 1) == "regressed"


def test_submissions_are_as_public_as_their_project(api, ci):
    ci.push(1, 1_000_000)
    (lease,) = ci.push(2, 1_100_000, base=1)
    paths = [f"/jobs/{lease.job_id}", "/projects/lattice", "/projects/lattice/commits/2"]
    paths += ["/api/v1/projects/lattice", "/api/v1/projects/lattice/steps"]

    def seen_by_others():
        callers = None, "other submitter", "agent"
        listed = {200 if "lattice<" in api.get("/projects", one).text else 404 for one in callers}
        return listed | {api.get(path, one).status_code for path in paths for one in callers}

    assert seen_by_others() == {404}
    assert "needs a licence" in ci.configure(public=True).json()["detail"]
    assert ci.configure("admin", public=True, licence="MIT").status_code == 403
    ci.configure(public=True, licence="MIT")
    (later,) = ci.push(3, 1_100_001, base=2)
    paths.append(f"/jobs/{later.job_id}")
    assert seen_by_others() == {200}
    ci.configure(public=False)
    assert seen_by_others() == {404}


def test_a_withdrawn_submission_leaves_a_public_history(api, ci):
    ci.configure(public=True, licence="MIT")
    ci.push(1, 1_000_000)
    (lease,) = ci.push(2, 1_100_000, base=1, subject="Embargoed")
    assert "Embargoed" in api.get("/projects/lattice", None).text
    api.post(f"/submissions/{api.job(lease.job_id).submission_id}/unpublish", "submit")
    for path in ("/projects/lattice", "/api/v1/projects/lattice/steps"):
        assert "Embargoed" not in api.get(path, None).text
        assert "Embargoed" in api.get(path).text


def test_only_maintainers_change_a_public_project(api, ci):
    ci.configure(public=True, licence="MIT", webhook="https://chat.example.org/secret-key")
    ci.push(1, 1_000_000)
    ci.push(2, 1_100_000, base=1)
    other = "other submitter"
    assert ci.configure(other, default_branch="mine").status_code == 409
    assert ci.queue(3, 5, base=2, caller=other).status_code == 403
    assert ci.send("PUT", "/steps/1/acceptance", other).status_code == 403
    assert ci.send("DELETE", caller=other).status_code == 403
    assert Ci(api, "second").send("PUT", "/steps/1/acceptance").status_code == 404
    assert api.get("/projects/lattice/settings", other).status_code == 403
    for path in ("/api/v1/projects/lattice", "/projects/lattice", "/projects/lattice/commits/2"):
        assert "secret-key" not in api.get(path, other).text
    assert ci.send("PUT", "/steps/1/acceptance", "admin").status_code == 200


def test_anothers_private_submission_is_no_base(api):
    theirs = api.job(api.submit(files={"kem.c": b"secret"}, caller="other submitter"))
    head = {"implementations": [{"scheme": "ml-kem-768", "name": "ref"}], "targets": ["x86-64"]}
    request = {"head": head, "base_submission": theirs.submission_id}
    assert api.post("/gates", "submit", request).status_code == 404
    assert api.post("/gates", "other submitter", request).status_code == 201


def test_only_the_tip_of_the_default_branch_reaches_the_leaderboard(api, ci):
    ci.configure(public=True, licence="MIT")
    ci.cycles[1] = 1_111_111
    ci.push(2, 1_222_222)
    assert len(ci.push(3, 1_333_333, base=1, branch="topic")) == 2
    leaderboard = api.get("/api/v1/leaderboard", None).text
    assert [str(one) in leaderboard for one in (1_111_111, 1_222_222, 1_333_333)] == [0, 1, 0]


def test_deleting_a_project_erases_its_sources(api, ci):
    ci.cycles[1] = 1_000_000
    ci.push(2, 1_100_000, base=1)
    assert ci.send("DELETE").status_code == 204
    for table in ("projects", "commits", "steps", "jobs", "source_uploads"):
        assert api.sql(f"SELECT count(*) FROM {table}") == [0]
    assert api.sql("SELECT count(*) FROM blobs WHERE content IN ('1000000', '1100000')") == [0]


def test_the_history_escapes_what_git_says_and_pages_through_it(api, ci, monkeypatch):
    monkeypatch.setattr("pqfarm_orchestrator.gate.history.PAGE_SIZE", 2)
    ci.push(1, 1_000_000)
    for number in (2, 3, 4):
        ci.push(number, number * 10**6, base=1, branch='a"<b>', subject=f"<i>{number}</i>")
    newest = api.get('/projects/lattice?branch=a"<b>').text
    assert "<i>" not in newest
    assert 'a"<b>' not in newest
    assert [f"&lt;i&gt;{number}" in newest for number in (2, 3, 4)] == [False, True, True]
    older = api.get('/projects/lattice?branch=a"<b>&before=3').text
    assert [f"&lt;i&gt;{number}" in older for number in (2, 3, 4)] == [True, False, False]


def test_a_refused_setting_changes_nothing_and_keeps_what_was_typed(api, ci):
    owner = api.browser("submit")
    typed = {"public": "yes", "licence": "MIT", "default_branch": "trunk"}
    refused = owner.submit("/projects/lattice/settings", webhook="chat.example.org", **typed)
    assert refused.status_code == 422
    assert 'value="trunk"' in refused.text
    assert api.sql("SELECT public FROM projects") == [False]
    assert owner.submit("/projects/lattice/settings", **typed).status_code == 303
    assert api.sql("SELECT default_branch FROM projects WHERE public") == ["trunk"]
    assert owner.submit("/projects/lattice/delete", name="other").status_code == 422
    assert owner.submit("/projects/lattice/delete", name="lattice").status_code == 303
