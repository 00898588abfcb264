"""What the leaderboard offers to someone who chooses an implementation, and what it exports."""

import re
from html import unescape

import pytest
from bs4 import BeautifulSoup

from pqfarm.model.results import CodeSize
from pqfarm.reports.table import Origin
from pqfarm_orchestrator.leaderboard.views import View
from tests.integration.orchestrator.api import emptied
from tests.integration.orchestrator.entries import BOARD, enter, names

TIMES = "\N{MULTIPLICATION SIGN}"


def built(text, data=0, constant_time="clean"):
    size = CodeSize(text=text, data=data, bss=0)
    return {"size": size, "labels": {"constant-time": constant_time}}


@pytest.fixture(scope="module")
def api(app):
    api = emptied(app)
    enter(api, "leaky", (900, 100, 100), 9_000, result=built(8_000, 193, "leaks"))
    enter(api, "fast", (300, 500, 500), 6_000, result=built(8_000, 192))
    enter(api, "ref", 1_000, 3_000, result=built(20_000), version=None, caller="admin")
    enter(api, "ref", 2_000, scheme="ml-kem-1024", version=None, caller="admin")
    enter(api, "tiny", 1_500, 1_000, scheme="ml-kem-1024", options={"optimisation": "-Os"})
    enter(api, "hosted", scheme="ml-kem-512", target="x86-64")
    return api


def soup(api, path):
    reply = api.get(path, None)
    assert reply.status_code == 200
    return BeautifulSoup(reply.text, "html.parser")


def offered(api, name, query=""):
    options = soup(api, f"/leaderboard?{query}").select(f"[name={name}] option")
    return [one.text for one in options if one["value"]]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("constant_time=true", ["fast", "ref"]),
        ("flash=8&scheme=ml-kem-768", ["fast"]),
        ("cpu=CORTEX-M4&level=5", ["tiny", "ref"]),
        ("cpu=x86", ["hosted"]),
        ("build=default&level=5", ["ref"]),
        ("best=true", ["leaky", "tiny", "hosted"]),
        ("best=true&constant_time=true", ["fast"]),
        ("best=true&sort=ram", ["tiny", "ref", "hosted"]),
        ("best=true&sort=public-key", ["leaky", "tiny", "hosted"]),
        ("best=true&sort=ram&ranked=false", ["ref", "tiny", "hosted"]),
    ],
)
def test_filters(api, query, expected):
    assert names(api, query) == expected
    assert len(soup(api, f"/leaderboard?{query}").select("[name=row]")) == len(expected)


def test_a_cortex_m33_is_no_cortex_m3():
    def admitted(cpu):
        origin = Origin(name="board", source="model", description=f"A chip ({cpu}) at 24 MHz")
        return View(cpu="cortex-m3").admits_origin(origin)

    assert (admitted("Cortex-M3"), admitted("Cortex-M33")) == (True, False)


def test_the_filter_bar_offers_what_the_rows_have(api):
    assert offered(api, "scheme") == ["ml-kem-512", "ml-kem-768", "ml-kem-1024"]
    assert offered(api, "target") == [f"{BOARD} (Cortex-M4)", "x86-64"]
    assert offered(api, "build") == ["-Os", "default"]
    assert not {"peak memory", "sign speed"} & set(offered(api, "sort"))
    assert "code size" in offered(api, "sort", "ram=0.1")


@pytest.mark.parametrize(
    ("sort", "column"), [("decaps-stack", "decaps stack"), ("peak-memory", "all three")]
)
def test_the_figure_that_ranks_has_a_column(api, sort, column):
    page = soup(api, f"/leaderboard?target={BOARD}&sort={sort}")
    assert page.select_one("[aria-sort]").text == column


@pytest.mark.parametrize(
    "query", ["sort=keypair", "sort=encaps-stack&best=true", "baseline=ref&flash=20"]
)
def test_markdown_and_latex_hold_the_rows_order_and_figures_of_the_page(api, query):
    page = soup(api, f"/leaderboard?target={BOARD}&{query}")
    shown = []
    for row in page.select(".ranking tbody tr"):
        shown.append([row.select_one(".contender a").text])
        for cell in row.select("td"):
            ratio = [cell.select("small")[-1].text] if "ranked" in cell["class"] else []
            shown[-1] += [cell.contents[0], *ratio]

    def exported(name):
        return api.get(page.find("a", string=name)["href"], None).text.splitlines()

    markdown = [line.strip("| ").split(" | ") for line in exported("Markdown") if "| ml-" in line]
    assert [[name.split(" (")[0], *rest] for name, *rest in markdown] == shown
    latex = "\n".join(exported("LaTeX")).replace(r"\allowbreak{}", "").replace(r"\,", ",")
    named = re.findall(r"\\raggedright (ml-.*?)(?: &|\\par|})", latex)
    figures = re.findall(r" & (\d.*) \\\\", latex.replace(r"$\times$", TIMES))
    times, sizes = figures[: len(shown)], figures[len(shown) :]
    rows = zip(named[: len(shown)], times, sizes, strict=True)
    assert [" & ".join(parts).split(" & ") for parts in rows] == shown


@pytest.mark.parametrize(
    ("baseline", "ratios"),
    [
        ("", ["baseline", "1.18x slower", "2.73x slower", "4.09x slower", "5.45x slower"]),
        ("ref", ["2.73x faster", "2.31x faster", "baseline", "1.33x faster", "baseline"]),
        (
            "ml-kem-768/ref",
            ["2.73x faster", "2.31x faster", "baseline", "1.50x slower", "2.00x slower"],
        ),
    ],
)
def test_ratios_are_to_the_chosen_baseline(api, baseline, ratios):
    page = soup(api, f"/leaderboard?target={BOARD}&baseline={baseline}")
    shown = [one.text for one in page.select("td.ranked small:last-child")]
    assert shown == [one.replace("x", TIMES) for one in ratios]


def test_a_caption_says_how_the_figures_came_about(api):
    # As an earlier release stored them.
    api.sql("UPDATE entry_results SET figures = figures - 'compiler_flags'")
    latex = api.get(f"/api/v1/leaderboard?target={BOARD}&ram=64&format=latex", None).text
    caption = re.search(r"\\caption{(.*)}", latex)[1]
    for said in ("median of 1 sample", "gcc 12.2", "{-O3", "not silicon", "64 KB of RAM"):
        assert said in caption


@pytest.mark.parametrize("count", [0, 1, 13])
def test_a_wrong_number_of_rows_to_compare_gets_a_hint(api, count):
    page = api.get("/compare?" + "&".join(f"row={n}" for n in range(count)), None).text
    assert "<h1>Choose rows to compare</h1>" in page
    assert f"from 2 to 12 rows to compare, not {count}." in page


def test_a_comparison_names_the_column_that_has_no_ratios(api):
    page = soup(api, "/compare?row=2&row=3&row=6")
    assert "So for ml-kem-512/hosted by submit on x86-64, only keys" in page.text
    cells = page.find("th", string="encaps speed").find_next_siblings("td")
    assert [[ratio.text for ratio in one.select(".ratio")] for one in cells] == [
        [],
        [f"2.00{TIMES} slower"],
        [],
    ]


def test_the_front_page_leads_three_ways_and_shows_the_fastest(api):
    page = soup(api, "/")
    ways = [one["href"] for one in page.select(".ways .button")]
    assert ways == ["/leaderboard", "/submit", "/manual/guide/gating-ci/"]
    assert [one["href"] for one in page.select("tbody a")] == ["/entries/1", "/entries/5"]


def test_every_query_parameter_is_described(api):
    paths = api.get("/api/v1/openapi.json", None).json()["paths"]
    described = {
        (path, one["name"]): one.get("description")
        for path, methods in paths.items()
        for route in methods.values()
        for one in route.get("parameters", [])
        if one["in"] == "query"
    }
    assert ("/api/v1/leaderboard", "flash") in described
    assert [where for where, words in described.items() if not words] == []


def test_the_public_examples_of_the_api_page_work(api):
    first, second = re.findall(r"curl '([^']+leaderboard[^']+)'", unescape(api.get("/api").text))
    assert "ml-kem-768,fast" in api.get(first, None).text
    assert api.get(second, None).status_code == 200
