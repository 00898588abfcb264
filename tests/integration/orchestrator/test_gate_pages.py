"""A project's history and commits, in Chromium."""

from playwright.sync_api import expect

from tests.support.browser import scrolls_sideways
from tests.support.runs import HOST

PHONE = {"width": 390, "height": 800}


def test_a_new_leak_is_red_everywhere_until_it_is_accepted(pushes, tab_of):
    pushes.push("Start")
    pushes.push("Branch on a secret", leaks=["pack"])
    page = tab_of("submit", viewport=PHONE)
    for path in ("/jobs/2", "/submissions/2"):
        page.goto(path)
        expect(page.locator("#lead .status.fail")).to_have_text("regressed")
    page.goto("/projects/lattice")
    commits = page.get_by_label("Commits")
    expect(commits.locator(".status")).to_have_text(["regressed", "new"])
    expect(commits.locator(".step")).to_have_text("new leak")

    commits.get_by_role("link", name="Branch on a secret").click()
    page.get_by_label("Why it is worth it").fill("The value is public")
    page.get_by_role("button", name="Accept").click()
    expect(page.get_by_text("Accepted by submit: The value is public")).to_be_visible()
    expect(page.locator(".lead .status")).to_have_text("passed")
    assert not scrolls_sideways(page)
    page.get_by_role("button", name="Withdraw").click()
    expect(page.locator(".lead .status")).to_have_text("regressed")


def test_chart_and_list_agree_on_a_step_that_outlives_its_submission(pushes, tab_of):
    pushes.push("Start", HOST)
    pushes.push("Slow down", HOST, cycles=2_660_000)
    pushes.load, pushes.noise = 3, 1.76
    pushes.gate(HOST)
    page = tab_of("submit", viewport=PHONE)
    page.goto("/submissions/2/delete")
    expect(page.get_by_text("regressions and improvements stay")).to_be_visible()
    with page.expect_navigation():
        page.get_by_role("button", name="Delete for good").click()

    page.goto("/projects/lattice")
    expect(page.get_by_label("Commits").locator(".step")).to_have_text("encaps cycles +166.00%")
    points = page.get_by_label("encaps cycles by commit").locator("title").all_text_contents()
    assert [one.partition(": ")[2] for one in points] == ["1,000", "2,660 (regression, +166.00%)"]
    assert not scrolls_sideways(page)
