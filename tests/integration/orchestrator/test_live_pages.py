"""Pages that follow the farm, and tell the truth about it."""

from playwright.sync_api import expect

from tests.integration.orchestrator.entries import BOARD, enter
from tests.integration.orchestrator.pages_as_text import words
from tests.support.runs import HOST
from tests.support.samples import passing_result

DRAINED = f"No board of {HOST} can take a job: 1 drained."


def drain_the_host(api):
    api.post("/boards", "agent", {"name": HOST, "target": HOST, "health": "good"})
    (board,) = api.sql(f"SELECT id FROM boards WHERE target = '{HOST}'")
    api.post(f"/boards/{board}/drain", "admin").raise_for_status()


def test_an_admin_starts_a_night_watches_it_and_stops_it(api, tab_of):
    enter(api, "mine")
    drain_the_host(api)
    assert "Start a night" not in api.browser("submit").get("/nightly").text
    assert api.browser("submit").submit("/nightly").status_code == 403
    page = tab_of("admin")
    page.goto("/nightly")
    page.get_by_role("button", name="Start a night now").click()
    expect(page.locator("#progress")).to_contain_text("0 of 2 jobs done")
    expect(page.locator("#progress")).to_contain_text(DRAINED)

    (job,) = api.sql(f"SELECT id FROM jobs WHERE nightly AND target = '{BOARD}'")
    lease = api.claim(job, board=BOARD, target=BOARD)
    api.tell(lease, "result", passing_result(lease.spec))
    expect(page.locator("#matrix .status")).to_have_text(["done", "queued"])
    expect(page.locator("#announcer")).to_have_text("1 of 2 jobs done")
    assert api.get("/api/v1/nights/1").json()["counts"] == {"waiting": 2}
    assert api.post("/nights", "admin").status_code == 409
    assert api.post("/nights/1/stop", "submit").status_code == 403

    page.get_by_role("button", name="Stop the night").click()
    expect(page.locator("#report")).to_contain_text("1 agrees, 1 not run")
    expect(page.locator("#report")).to_contain_text("Stopped early by an admin")
    expect(page.locator("#report")).to_contain_text("No earlier night")
    assert api.sql("SELECT count(*) FROM jobs WHERE state <> 'done'") == [0]
    assert api.post("/nights", "admin").json()["id"] == 2, "the refused start took no number"
    stopped = api.post("/nights/2/stop", "admin").json()
    assert {cell["detail"] for cell in stopped["cells"]} == {"An admin stopped the night.", DRAINED}


def test_an_admin_can_stop_the_soaks_that_follow_a_report(api):
    api.sql("INSERT INTO nights (due_at, deadline, ended_at) SELECT now(), now() + '1h', now()")
    admin = api.browser("admin")
    assert "/nightly/1/stop" in admin.get("/nightly").text
    admin.submit("/nightly/1/stop")
    assert "rest of the night" not in admin.get("/nightly").text
    assert api.sql("SELECT stopped FROM nights") == [False]


def test_a_page_says_when_it_has_lost_the_farm_and_when_its_job_is_cancelled(api, tab_of):
    job = api.submit()
    page = tab_of("submit")
    page.goto(f"/jobs/{job}")
    page.context.set_offline(True)
    expect(page.get_by_role("alert")).to_contain_text("This page has lost the farm")
    api.post(f"/jobs/{job}/cancel", "submit")
    page.context.set_offline(False)
    expect(page.locator("#verdict h2")).to_have_text("cancelled")
    expect(page.locator("#lost")).to_be_empty()

    for path in ("/submissions", "/submissions/1", "/submissions/1/delete", "/jobs", "/jobs/1"):
        shown = words(api.get(path))
        assert ("cancelled" in shown, "error" in shown) == (True, False), path
    assert api.get("/api/v1/jobs/1").json()["result"]["verdict"] == "error"
    assert api.get("/api/v1/submissions").json()[0]["jobs"] == {"error": 1}


def test_a_commit_says_what_it_waits_for_and_one_form_accepts_its_regressions(pushes, tab_of):
    api, both = pushes.api, (BOARD, HOST)
    pushes.push("Start", *both)
    pushes.commit("Slow down", cycles=2_000_000, stack=9_000, leaks=["pack"])
    pushes.queue(*both)
    drain_the_host(api)
    assert f"Place 1 in the queue. {DRAINED} ml-kem" in words(api.get("/projects/lattice"))
    page = tab_of("submit")
    page.goto("/projects/lattice/commits/2")
    expect(page.locator("#lead .status")).to_have_text("queued")
    pushes.answer(BOARD)
    ticks = page.get_by_role("checkbox")
    expect(page.locator("#lead .status")).to_have_text("regressed")
    on_the_board = ticks.count()
    page.get_by_label("Why it is worth it").fill("Masking")

    api.sql("UPDATE boards SET drained_at = NULL")
    pushes.answer()
    expect(ticks).to_have_count(2 * on_the_board)
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(on_the_board)
    expect(page.get_by_label("Why it is worth it")).to_have_value("Masking")
    for tick in ticks.all():
        tick.check()
    page.get_by_role("button", name="Accept").click()
    expect(page.locator("#lead .status")).to_have_text("passed")
    expect(page.get_by_text("Accepted by submit: Masking")).to_have_count(2 * on_the_board)


def test_a_cancelled_commit_is_not_called_an_error(api, pushes):
    pushes.commit("Start")
    pushes.queue()
    assert 'href="/projects/lattice"' in api.get("/submissions/1").text
    api.post("/submissions/1/cancel", "submit")
    for path in ("/projects/lattice", "/projects/lattice/commits/1"):
        shown = words(api.get(path))
        assert ("cancelled" in shown, "error" in shown) == (True, False), path


def test_a_default_branch_that_the_farm_never_saw_is_questioned(api, pushes):
    pushes.push("Start")
    owner, settings = api.browser("submit"), "/projects/lattice/settings"
    assert "which has no space" in owner.submit(settings, default_branch="ma in").text
    assert "It knows main." in owner.submit(settings, default_branch="mian").text
    assert api.sql("SELECT default_branch FROM projects") == ["main"]
    owner.submit(settings, default_branch="trunk", new_branch="trunk")
    assert api.sql("SELECT default_branch FROM projects") == ["trunk"]


def test_lab_tells_a_drained_board_from_a_sick_one(api):
    drain_the_host(api)
    shown = words(api.get("/lab", None))
    assert DRAINED in shown
    assert "drained healthy" in shown


def test_publishing_gives_the_rank_or_the_reason_and_warns_before_a_failure(api):
    enter(api, "rival", 500, caller="other submitter")
    good = enter(api, "mine", 900, 2_345)
    for path in (f"/jobs/{good}", "/submissions/2"):
        assert "Rank 2 of 2 by speed on the leaderboard of ml-kem-768" in words(api.get(path))
    assert "stack 2,345 bytes code size" in words(api.get("/submissions/2"))
    enter(api, "hasty", options={"effort": "quick"}, result={"effort": "quick"})
    assert "not ranked. It was a quick run" in words(api.get("/submissions/3"))

    enter(api, "mine", version="2", publish=False)
    enter(api, "mine", version="3", publish=False, fails=True)
    enter(api, "new", publish=False, fails=True)
    warned = ["off the leaderboard" in api.get(f"/submissions/{n}/publish").text for n in (4, 5, 6)]
    assert warned == [False, True, False]


def test_a_rerun_and_an_invitation_say_who_made_them(api):
    api.post(f"/jobs/{api.submit()}/rerun", "admin")
    for path in ("/jobs/2", "/submissions/2"):
        assert "submit's code, run by admin" in words(api.get(path))
    assert "made by admin" in api.browser("admin").submit("/people/invitations", note="a test").text


def test_a_wrong_current_password_is_named(api):
    reply = api.browser("submit").submit("/account/password", current="x", password="y" * 12)
    assert "The current password is wrong." in reply.text
