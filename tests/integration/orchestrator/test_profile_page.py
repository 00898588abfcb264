from urllib.parse import urlsplit

from playwright.sync_api import expect

from pqfarm.model.results import JobResult
from tests.support.browser import scrolls_sideways
from tests.support.runs import BOARD, pqfarm
from tests.support.samples import passing_result

MARKUP = "<img src=x>"


def test_a_result_shows_its_flame_graphs_and_its_deepest_stack(api, open_page):
    measured = pqfarm("profile", "ml-kem-512/ref", "--json")
    measured.stdout = measured.stdout.replace("mlkem_pke_decrypt", MARKUP)
    operations = JobResult(**measured.result).operations
    lease = api.claim(api.submit(BOARD, "ml-kem-512"), target=BOARD)
    api.tell(lease, "result", passing_result(lease.spec, operations=operations))

    def answer(route):
        reply = api.get(urlsplit(route.request.url).path)
        route.fulfill(status=reply.status_code, headers=dict(reply.headers), body=reply.content)

    page = open_page("http://localhost", viewport={"width": 390, "height": 800})
    page.route("**/*", answer)
    page.goto(f"/jobs/{lease.job_id}")
    decaps = page.locator("#profile-decaps")
    decaps.locator("summary").click()
    graph = decaps.get_by_role("img", name="Flame graph of decaps")
    expect(graph.locator("text", has_text=MARKUP)).to_be_visible()
    assert graph.locator("rect").first.bounding_box()["width"] > 700
    deepest = decaps.get_by_role("region", name="Deepest stack").locator("td").last
    expect(deepest).to_have_text(f"{operations['decaps'].stack_bytes:,}")
    assert page.locator("#profile img").count() == 0
    assert not scrolls_sideways(page)
