from playwright.sync_api import expect

from tests.support.browser import scrolls_sideways
from tests.support.runs import BOARD


def contenders(page):
    return page.locator(".ranking .contender a")


def test_filter_sort_and_compare(farm, open_page):
    page = open_page(farm.url)
    page.goto("/leaderboard")
    expect(page.locator(".ranking .source").first).to_have_text("model")

    page.get_by_label("Target").select_option(BOARD)
    page.get_by_label("Kind").select_option("kem")
    page.get_by_role("button", name="Show").click()
    expect(page.locator(".ranking")).to_have_count(1)
    expect(page.locator(".chart circle.front").first).to_be_visible()
    references = contenders(page).filter(has_text="ml-kem").filter(has_text="/ref")
    expect(references).to_have_text(["ml-kem-512/ref", "ml-kem-768/ref", "ml-kem-1024/ref"])

    page.get_by_role("link", name="code", exact=True).click()
    expect(page.locator("[aria-sort]")).to_have_text("code")
    cells = page.locator(".ranking tbody td:nth-of-type(7)").all_inner_texts()
    sizes = [int(cell.split()[0].replace(",", "")) for cell in cells]
    assert sizes == sorted(sizes)
    assert page.url == f"{farm.url}/leaderboard?target={BOARD}&kind=kem&sort=code"

    for name in ("ml-kem-512/ref", "ml-kem-1024/ref"):
        page.get_by_label(f"Compare {name}", exact=True).check()
    page.get_by_role("button", name="Compare the ticked rows").click()
    assert page.get_by_role("row", name="public key").locator(".ratio").inner_text()[:4] == "1.96"
    expect(page.get_by_role("row", name="encaps speed").locator(".ratio")).to_be_visible()

    page.get_by_role("link", name="ml-kem-512/ref").click()
    expect(page.get_by_text(f"pqfarm run ml-kem-512/ref --target {BOARD}")).to_be_visible()


def test_a_phone_filters_by_level_and_ram(farm, open_page):
    page = open_page(farm.url, viewport={"width": 375, "height": 700})
    page.goto(f"/leaderboard?target={BOARD}&kind=kem")
    assert not scrolls_sideways(page)
    page.get_by_label("NIST level").select_option("5")
    page.get_by_label("Fits in KB of RAM").fill("64")
    page.keyboard.press("Enter")
    expect(contenders(page).filter(has_text="/ref")).to_have_text(["ml-kem-1024/ref"])
    page.get_by_label("Fits in KB of RAM").fill("0.5")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Nothing matches")).to_be_visible()
