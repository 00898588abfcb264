"""A leak, and work in constructors, show wherever the figures do."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from pqfarm.model.results import Platform
from tests.integration.orchestrator.entries import BOARD, enter, names
from tests.support.browser import scrolls_sideways
from tests.support.samples import passing_result

PAGES = "/jobs", "/leaderboard", "/entries/1", "/compare?row=1&row=2", "/submissions/1"


def labelled(value):
    return {"labels": {"constant-time": value, "key-checks": "present"}}


def test_a_phone_shows_the_leak_on_every_page(api, open_page):
    enter(api, "leaky", result=labelled("leaks"))
    enter(api, "sound", result=labelled("clean"))

    def answer(route):
        reply = api.get(urlsplit(route.request.url)._replace(scheme="", netloc="").geturl())
        route.fulfill(status=reply.status_code, headers=dict(reply.headers), body=reply.content)

    page = open_page("http://localhost", viewport={"width": 390, "height": 800})
    page.route("**/*", answer)
    for path in (*PAGES, "/", "/submissions/1/publish"):
        page.goto(path)
        warning = page.locator(".tag, .message").filter(has_text="constant-time: leaks")
        expect(warning).to_be_visible(timeout=1_000)
        assert not scrolls_sideways(page), path
    page.goto("/jobs/1")
    expect(page.locator("#verdict")).to_contain_text("It is not constant-time.", timeout=1_000)


@pytest.mark.parametrize("value", ["leaks", "needs-review", "not-checked"])
def test_no_page_says_that_it_passed_every_check(api, value):
    enter(api, "mine", result=labelled(value))
    enter(api, "sound", result=labelled("clean"))
    for path in (*PAGES, "/jobs/1"):
        assert "every check" not in api.get(path).text, path
    badge = f"/badges/{BOARD}/ml-kem-768/%s.svg?author=submit&metric=stack"
    for path in (*PAGES, "/jobs/2", badge % "mine"):
        assert f"constant-time: {value}" in api.get(path).text, path
    assert "constant-time" not in api.get(badge % "sound").text


def test_an_old_result_that_was_checked_by_exchange_counts_as_not_checked(api):
    enter(api, "mine", result={"labels": {"checked": "by-exchange"}})
    assert "constant-time: not-checked" in api.get("/leaderboard").text


def test_constructors_are_shown_and_count_once(api):
    enter(api, "tables", 900, result={"constructor_cycles": 1_234})
    enter(api, "plain", 1_000)
    assert names(api) == ["plain", "tables"]
    for path in (*PAGES, "/jobs/1"):
        assert "1,234" in api.get(path).text, path
    assert ">3,934<" in api.get("/leaderboard").text
    badge = api.get(f"/badges/{BOARD}/ml-kem-768/tables.svg?author=submit").text
    assert "3.93k cycles (model), with 1.23k in constructors" in badge


@pytest.mark.parametrize(
    ("scheme", "buffers"),
    [("ml-kem-768", 1_184 + 2_400 + 1_088 + 32), ("ml-dsa-44", 1_312 + 2_560 + 2_420)],
)
def test_what_fits_has_room_for_its_keys_too(api, scheme, buffers):
    room = 16 * 1_024 - buffers - 16  # Its bss.
    enter(api, "fits", stack=room, scheme=scheme)
    enter(api, "a byte over", stack=room + 1, scheme=scheme)
    assert names(api, "ram=16") == ["fits"]
    assert "16,384 with keys" in api.get("/leaderboard?ram=16", None).text


def test_the_latest_results_show_a_pass_that_counted_no_cycles(api):
    api.post("/boards", "agent", {"name": "one", "target": "mps2-an386"})
    lease = api.claim(api.submit("mps2-an386"), target="mps2-an386")
    timed = passing_result(lease.spec)
    untimed = {"cycles": None, "samples": (), "stack_bytes": 4_321}
    result = passing_result(
        lease.spec,
        operations=dict.fromkeys(timed.operations, untimed),
        platform=Platform(**dict(timed.platform) | {"counter": "none"}),
    )
    api.tell(lease, "result", result).raise_for_status()
    assert "4,321" in api.get("/jobs").text
