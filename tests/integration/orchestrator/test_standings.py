"""Which rows the leaderboard has, and whose they are."""

import pytest
from playwright.sync_api import expect

from pqfarm.catalogue.schemes import find_scheme
from pqfarm.model.epoch import EPOCH
from pqfarm_orchestrator.leaderboard.remeasuring import queue_for_epoch
from tests.integration.orchestrator.ci_runs import Ci
from tests.integration.orchestrator.entries import BOARD, enter, tables
from tests.support.browser import scrolls_sideways
from tests.support.samples import passing_result

HOST, OTHER = "x86-64", "other submitter"
SAME = {"api.h": b"// the same bytes"}
STORED = {
    "verdict": "fail",
    "verified": False,
    "findings": [{"kind": "stored-answers", "message": "Too quick.", "stage": "speed"}],
}
NOISY = {"doubt": "noisy"}


def rows(api, target=BOARD):
    """As the API gives them. Grafana must have the same."""
    found = [row for table in tables(api, f"target={target}") for row in table["rows"]]
    in_grafana = f"SELECT entry_id FROM grafana_public.leaderboard WHERE target = '{target}'"
    assert set(api.sql(in_grafana)) == {int(row["id"]) for row in found}
    return [(row["implementation"], row["author"], row["job_id"]) for row in found]


def act(api, job, action, caller="submit"):
    path = f"/api/v1/submissions/{api.job(job).submission_id}"
    if action == "delete":
        return api.http.delete(path, headers=api.headers(caller)).raise_for_status()
    body = {"licence": "MIT"}
    return api.post(f"{path.removeprefix('/api/v1')}/{action}", caller, body).raise_for_status()


def answer(api, job, target=HOST, **changes):
    lease = api.claim(job, board=target, target=target)
    api.tell(lease, "result", passing_result(lease.spec, **changes)).raise_for_status()
    return lease


def store_answers(api):
    job = api.submit(BOARD, name="private", files=SAME, caller=OTHER)
    answer(api, job, BOARD, operations={}, **STORED)
    return job


def queued(api):
    return api.sql("SELECT id FROM jobs WHERE state = 'queued' ORDER BY id")


def page(api, job):
    return " ".join(api.get(f"/jobs/{job}", "admin").text.split())


def on_a_host(yardstick):
    conditions = {"governor": None, "turbo": None, "smt": None, "cpus": 2, "load": 0}
    return {"host": {"conditions": conditions, "peak_memory_bytes": None, "yardstick": yardstick}}


def test_stored_answers_on_one_target_unrank_the_sources_on_all(api):
    honest = enter(api, "honest", target=HOST)
    ranked = enter(api, "quick", target=HOST, files=SAME)
    assert len(rows(api, HOST)) == 2
    store_answers(api)
    assert rows(api, HOST) == [("honest", "submit", honest)]
    assert "stored answers" in page(api, ranked)
    assert "stored answers" in api.get("/entries/2", None).text
    assert "not ranked" in api.get(f"/badges/{HOST}/ml-kem-768/quick.svg?author=submit").text
    mended = enter(api, "quick", 2000, target=HOST)
    assert ("quick", "submit", mended) in rows(api, HOST)


def test_deleting_the_run_that_found_stored_answers_changes_nothing(api):
    act(api, store_answers(api), "delete", OTHER)
    enter(api, "again", target=HOST, files=SAME)
    assert rows(api, HOST) == []


def test_the_same_sources_are_one_row_of_whoever_published_first(api):
    copy = enter(api, "copy", 900, files=SAME, caller=OTHER, publish=False)
    original = enter(api, "original", files=SAME)
    act(api, copy, "publish", OTHER)
    first, second = [("original", "submit", original)], [("copy", OTHER, copy)]
    assert rows(api) == first
    assert "original by submit" in page(api, copy)
    act(api, original, "unpublish")
    assert rows(api) == second
    assert "original by" not in page(api, copy)
    act(api, original, "publish")
    assert rows(api) == first
    act(api, original, "delete")
    assert rows(api) == second


def test_a_copy_gains_no_row_by_another_target_or_build_or_by_waiting(api):
    enter(api, "original", files=SAME, options={"effort": "quick"})
    elsewhere = enter(api, "copy", files=SAME, caller=OTHER, target=HOST)
    assert rows(api, HOST) == [("original", "submit", elsewhere)]
    assert "ranks under another name" in page(api, elsewhere)
    assert "not ranked" in api.get(f"/badges/{HOST}/ml-kem-768/copy.svg?author={OTHER}").text
    small = enter(api, "copy", files=SAME, caller=OTHER, options={"optimisation": "-Os"})
    assert rows(api) == [("original", "submit", small)]
    newer = enter(api, "original", target=HOST, version="2")
    assert rows(api, HOST) == [("original", "submit", newer)]


def test_a_second_name_of_ones_own_has_a_row_once_the_sources_differ(api):
    first = enter(api, "work", files=SAME)
    second = enter(api, "release", files=SAME)
    assert rows(api) == [("work", "submit", first)]
    assert "cycles" in api.get(f"/badges/{BOARD}/ml-kem-768/release.svg?author=submit").text
    third = enter(api, "work", 2000)
    assert rows(api) == [("release", "submit", second), ("work", "submit", third)]


def test_bundled_sources_stay_the_farms_under_any_name(api):
    files = find_scheme("ml-kem-768").load("m4").tree.files
    copy = enter(api, "mine", 900, files=files)
    assert rows(api) == [("m4", None, copy)]
    own = enter(api, "m4", version=None, caller="admin")
    assert rows(api) == [("m4", None, own)]
    enter(api, "m4", version=None, licence="MIT", credit="Somebody else")
    assert "Somebody else" not in api.get(f"/entries/{tables(api)[0]['rows'][0]['id']}").text


@pytest.mark.parametrize(
    ("doubt", "why"), [("noisy", "too busy"), ("unconfirmed", "not confirm them")]
)
def test_a_doubtful_count_neither_ranks_nor_displaces(api, doubt, why):
    good = enter(api, "mine", target=HOST)
    doubtful = enter(api, "mine", 10, target=HOST, result={"doubt": doubt})
    enter(api, "new", target=HOST, result={"doubt": doubt})
    assert rows(api, HOST) == [("mine", "submit", good)]
    assert why in page(api, doubtful)
    assert "not ranked" not in page(api, good)
    assert len(queued(api)) == (2 if doubt == "noisy" else 0)


def test_what_was_noisy_is_measured_again_behind_peoples_jobs(api):
    noisy = enter(api, "mine", target=HOST, result=NOISY)
    (again,) = queued(api)
    api.submit(HOST)
    assert api.job(again).place_in_queue == 2
    assert f'href="/jobs/{again}"' in page(api, noisy)
    asked_for = api.get(f"/api/v1/submissions/{api.job(noisy).submission_id}").json()["jobs"]
    assert [job["id"] for job in asked_for] == [noisy]
    answer(api, again)
    assert rows(api, HOST) == [("mine", "submit", again)]


def test_measuring_again_ends(api):
    enter(api, "quick", target=HOST, result=NOISY, options={"effort": "quick"})
    enter(api, "mine", target=HOST, result=NOISY)
    for _ in range(3):
        (again,) = queued(api)
        answer(api, again, **NOISY)
    assert queued(api) == []
    assert "3 more times" in page(api, again)


def test_a_yardstick_far_slower_than_usual_is_noise(api):
    for number, yardstick in enumerate((1000, 1040, 990, 1100)):
        enter(api, f"quiet {number}", target=HOST, result=on_a_host(yardstick))
    busy = enter(api, "busy", target=HOST, result=on_a_host(1600))
    assert len(rows(api, HOST)) == 4
    assert api.job(busy).result.doubt == "noisy"
    answer(api, *queued(api), **on_a_host(1010))
    assert len(rows(api, HOST)) == 5


def test_a_new_epoch_ranks_each_project_again_and_leaves_its_history_alone(api):
    for cycles, name in enumerate(("alpha", "beta"), start=1000):
        ci = Ci(api, name)
        ci.configure(public=True, licence="MIT")
        (lease,) = ci.push(1, cycles)
    ci.queue(2, 5000)
    api.post(f"/jobs/{queued(api)[0]}/cancel", "submit")
    with api.database.transaction() as session:
        assert queue_for_epoch(session, EPOCH + 1) == 2
    platform = passing_result(lease.spec).platform.model_copy(update={"epoch": EPOCH + 1})
    for job in queued(api):
        answer(api, job, BOARD, platform=platform)
    (table,) = tables(api, f"epoch={EPOCH + 1}")
    assert [row["project"] for row in table["rows"]] == ["alpha", "beta"]
    assert f'/jobs/{job}"' not in api.get("/projects/beta/commits/2").text


@pytest.mark.parametrize("width", [1280, 390])
def test_a_jobs_page_says_why_it_is_not_ranked(api, site, open_page, width):
    noisy = enter(api, "mine", target=HOST, result=NOISY)
    tab = open_page(site, viewport={"width": width, "height": 800})
    tab.goto(f"/jobs/{noisy}")
    expect(tab.locator("#unranked")).to_contain_text("not ranked. The host was too busy")
    assert not scrolls_sideways(tab)
    tab.locator("#unranked").get_by_role("link").click()
    expect(tab.locator("#verdict")).to_contain_text("in the queue")
