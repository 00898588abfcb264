"""Back, reload, double clicks and stale tabs, in Chromium with its back/forward cache on."""

import re

import pytest
from playwright.sync_api import expect

from tests.integration.orchestrator.private_work import PrivateWork
from tests.support.browser import PATIENCE_MS, launch_chromium, scrolls_sideways


@pytest.fixture(scope="module")
def chromium(chromium):
    """Playwright turns that cache off, though people's browsers have it."""
    off = ["--disable-back-forward-cache"]
    with launch_chromium(chromium.browser_type, ignore_default_args=off) as browser:
        yield browser


def press(page, row, button):
    with page.expect_navigation():
        page.get_by_role("listitem").filter(has_text=row).get_by_role("button", name=button).click()


@pytest.mark.parametrize("where", ["this tab", "another tab"])
def test_after_signing_out_back_shows_nothing_private(api, tab_of, where):
    PrivateWork(api)
    page = tab_of("submit")
    for path in ("/api/v1/jobs/1/log", "/jobs/2"):
        page.goto(path)
        expect(page.locator("body")).to_contain_text("marked-")
    page.get_by_role("link", name="Account", exact=True).click()
    leaving = page if where == "this tab" else page.context.new_page()
    leaving.goto("/account")
    with leaving.expect_navigation():
        leaving.get_by_role("button", name="Sign out").click()

    while not page.url.endswith("/log"):
        with page.expect_event("framenavigated", timeout=PATIENCE_MS):
            page.evaluate("history.back()")
        page.wait_for_load_state()
        assert not re.search("marked-|API tokens", page.content()), page.url


def test_a_double_click_and_a_reload_show_one_invitation(api, tab_of):
    page = tab_of("admin")
    page.goto("/people")
    page.get_by_label("Who is it for?").fill("a test")
    # The first click reaches the farm, and the second makes the browser drop its reply.
    page.get_by_label("Who is it for?").evaluate("""({form}) => fetch(form.action, {
        method: "POST", body: new URLSearchParams(new FormData(form)), redirect: "manual"
    }).then(() => {})""")
    page.get_by_role("button", name="Make a link").click()
    link = page.locator(".secret").inner_text()
    assert page.reload().request.method == "GET"
    assert page.locator(".secret").inner_text() == link
    assert api.sql("SELECT count(*) FROM invitations") == [1]


def test_a_stale_tab_changes_only_what_its_button_says(api, tab_of):
    def account():
        state = "role || ' ' || (disabled_at IS NULL)"
        return api.sql(f"SELECT {state} FROM users WHERE name = 'other submitter'")[0]

    page = tab_of("admin")
    api.sql("UPDATE users SET role = 'admin' WHERE name = 'other submitter'")
    stale, staler = page.context.new_page(), page.context.new_page()
    for tab in (page, stale, staler):
        tab.goto("/people")
    press(page, "other submitter", "Disable")
    press(stale, "other submitter", "Make member")
    assert account() == "member false"
    press(staler, "other submitter", "Disable")
    assert account() == "member false"


def test_stale_settings_save_only_what_was_edited_and_a_licence_can_be_emptied(api, tab_of):
    def save(page, label, value):
        page.get_by_role("textbox", name=re.compile(f"^{label}")).fill(value)
        with page.expect_navigation():
            page.get_by_role("button", name="Save").click()

    def configure(**settings):
        path, headers = "/api/v1/projects/lattice", api.headers("submit")
        api.http.put(path, json=settings, headers=headers).raise_for_status()

    configure(public=True, licence="MIT")
    page = tab_of("submit")
    page.goto("/projects/lattice/settings")
    configure(public=False)
    save(page, "Default branch", "no such..branch name")
    expect(page.get_by_role("alert")).to_be_visible()
    save(page, "Default branch", "trunk")
    assert api.sql("SELECT default_branch FROM projects WHERE NOT public") == ["trunk"]
    page.goto("/projects/lattice/settings")
    save(page, "Licence", "")
    assert api.sql("SELECT licence FROM projects") == [None]


def test_revoking_an_agents_token_asks_first_and_names_its_boards(api, tab_of):
    api.post("/boards", "agent", {"name": "bench-one", "target": "x86-64"})
    revoked = "SELECT name FROM tokens WHERE revoked_at IS NOT NULL"
    page = tab_of("admin", viewport={"width": 360, "height": 740})
    page.goto("/account")
    press(page, re.compile(r"^\s*agent"), "Revoke")
    assert api.sql(revoked) == []
    expect(page.locator("main")).to_contain_text("bench-one")
    assert not scrolls_sideways(page)
    with page.expect_navigation():
        page.get_by_role("button", name="Revoke").click()
    assert api.sql(revoked) == ["agent"]
