"""Sorting, ticking, Back and small screens, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.integration.orchestrator.api import emptied
from tests.integration.orchestrator.entries import BOARD, enter
from tests.support.accessibility import serious_violations


@pytest.fixture(scope="module")
def api(app):
    api = emptied(app)
    for scheme, target in (("ml-kem-768", BOARD), ("ml-dsa-44", BOARD), ("ml-kem-768", "x86-64")):
        # The hash-based signatures take as many digits.
        slow = 61_600_000_000 if scheme == "ml-dsa-44" else 900_000
        enter(api, "fast", slow // 2, 9_000, scheme=scheme, target=target)
        enter(api, "small", slow, 1_000, scheme=scheme, target=target)
    return api


def opened(tab_of, path, width=1280):
    page = tab_of(None, viewport={"width": width, "height": 700})
    page.goto(path)
    return page


def wholly_in_sight(locator):
    return locator.evaluate("""(one) => {
        one.closest("tr").scrollIntoView({block: "center", inline: "nearest"});
        const {left, right, top, height} = one.getBoundingClientRect();
        return [left + 2, right - 2].every(
            (x) => one.contains(document.elementFromPoint(x, top + height / 2)));
    }""")


def test_sorting_and_back_keep_the_place_the_ticks_and_the_filter_bar(tab_of):
    page = opened(tab_of, "/leaderboard?ram=16")
    third = page.locator(".ranking").nth(2)
    tick, heading = third.get_by_label("/small"), third.get_by_role("link", name="stack")
    tick.check()
    heading.focus()
    place = heading.bounding_box()["y"]
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(heading).to_be_focused()
    expect(tick).to_be_checked()
    assert heading.bounding_box()["y"] == pytest.approx(place, abs=2)
    assert third.locator(".contender a").first.inner_text() == "ml-kem-768/small by submit"

    page.get_by_label("Fits in KB of RAM").fill("6")
    page.get_by_label("Sort by").select_option("code")
    with page.expect_navigation():
        page.get_by_role("button", name="Show").click()
    assert page.url.endswith("/leaderboard?ram=6&sort=code")
    page.go_back()
    assert page.get_by_label("Fits in KB of RAM").input_value() == "16"
    assert page.get_by_label("Sort by").input_value() == "stack"
    expect(tick).to_be_checked()

    compare = third.get_by_role("button", name="Compare the ticked rows")
    compare.press("Enter")
    assert third.get_by_role("status").inner_text() == "Tick at least two rows first."
    third.get_by_label("/fast").press("Space")
    scrolled = page.evaluate("scrollY")
    with page.expect_navigation():
        compare.press("Enter")
    assert page.locator("h1").inner_text() == "Side by side"
    page.go_back()
    assert page.locator("[name=row]:checked").count() == 2
    assert page.evaluate("scrollY") == pytest.approx(scrolled, abs=60)
    third.get_by_role("button", name="Untick all").click()
    page.reload()
    assert page.locator("[name=row]:checked").count() == 0


def test_the_column_that_ranks_is_in_sight_at_any_width(tab_of):
    page = opened(tab_of, "/leaderboard?sort=secret-key")
    for width in (1280, 800, 390):
        page.set_viewport_size({"width": width, "height": 700})
        assert all(map(wholly_in_sight, page.locator("td.ranked").all())), width
    assert wholly_in_sight(page.get_by_role("cell", name="with keys").first)
    page.get_by_label("All columns").first.check()
    assert page.locator(".ranking tbody tr").first.locator("td:visible").count() == 10
    assert wholly_in_sight(page.locator("td.ranked").first)


def test_a_desktop_shows_every_column_and_a_phone_every_dot(tab_of):
    page = opened(tab_of, "/leaderboard?scheme=ml-kem-768")
    for table in page.locator(".ranking .scroll").all():
        assert table.evaluate("one => one.scrollWidth <= one.clientWidth")
    page.set_viewport_size({"width": 390, "height": 700})
    dots = [one.bounding_box()["x"] for one in page.locator("circle:visible").all()]
    assert len(dots) == 4
    assert 0 < min(dots) < max(dots) < 380


def test_a_comparison_is_readable_at_any_width(tab_of):
    page = opened(tab_of, "/compare?row=1&row=2&row=3&row=4&row=5", width=1024)
    keys = page.get_by_role("row", name="public key")
    bars = [one.bounding_box()["width"] for one in keys.locator("rect").all()]
    assert bars[0] == bars[1] == bars[4] != bars[2]
    page.locator(".comparison .scroll").evaluate("one => one.scrollTo(200, 0)")
    label = keys.locator("th")
    label.scroll_into_view_if_needed()
    box, bar = label.bounding_box(), keys.locator("rect").first.bounding_box()
    on_top = "([x, y]) => document.elementFromPoint(x, y).tagName"
    assert page.evaluate(on_top, [box["x"] + box["width"] - 9, bar["y"] + 2]) == "TH"
    page.set_viewport_size({"width": 390, "height": 700})
    assert all(map(wholly_in_sight, keys.locator(".figure").all()))


@pytest.mark.slow
def test_the_api_viewer_asks_only_the_farm_and_tries_a_route(tab_of, site):
    page, asked = tab_of(None), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto("/api")
    route = page.locator(".opblock", has=page.locator("[data-path='/api/v1/leaderboard']"))
    route.locator(".opblock-summary-control").press("Enter")
    expect(route.locator("[data-param-name=flash]")).to_contain_text("fit in so many KB")
    assert route.get_by_placeholder("cpu").input_value() == "Cortex-M4"
    route.get_by_role("button", name="Try it out").click()
    route.get_by_role("button", name="Execute").click()
    expect(route.locator(".live-responses-table")).to_contain_text('"small"')
    assert all(one.startswith((site, "blob:")) for one in asked)
    for link in page.locator(".index a").all():
        assert page.locator(link.get_attribute("href")).count() == 1
    assert page.locator(".index a").count() == page.locator(".opblock-tag").count()
    assert serious_violations(page) == []
