from xml.etree import ElementTree

import pytest

from pqfarm.model.results import CodeSize
from pqfarm.model.schemes import Kind
from pqfarm.reports.charts import Point, history_chart
from pqfarm.reports.pareto import pareto_chart
from pqfarm.reports.standings import Ranking
from pqfarm.reports.svg import Axis
from pqfarm.reports.table import Figures, Origin, Row, Table
from pqfarm.reports.units import abbreviated, binary_size, comparative, duration


def drawn(points):
    return ElementTree.fromstring(history_chart(points, "encaps"))


def run(number, value, **changes):
    return Point(value, f"run {number}", f"{value} cycles", f"/jobs/{number}", **changes)


def test_a_long_history_marks_only_its_ends_and_its_changes():
    chart = drawn([run(number, 900 if number < 77 else 800) for number in range(200)])
    links = [link.get("href") for link in chart.findall("{*}a")]
    assert links == ["/jobs/0", "/jobs/77", "/jobs/199"]


def test_the_line_breaks_at_a_point_that_cannot_be_compared():
    chart = drawn([run(0, 5), run(1, 6), run(2, 9, joined=False), run(3, 8)])
    path = chart.find("{*}path[@class='line']").get("d")
    assert [letter for letter in path if letter.isalpha()] == list("MLML")


def test_a_tooltip_stays_text():
    chart = drawn([Point(1, "a", "</title><script>é\x07", "/")])
    assert chart.findtext("{*}a/{*}title") == "</title><script>é?"


def test_an_axis_from_zero_ends_on_a_round_tick():
    axis = Axis.from_zero(7_500, 100, 500, abbreviated)
    assert axis.ticks == [(100, "0"), (200, "2k"), (300, "4k"), (400, "6k"), (500, "8k")]


@pytest.mark.parametrize(
    ("write", "value", "text"),
    [
        (abbreviated, 999, "999"),
        (abbreviated, 1_250_000, "1.25M"),
        (binary_size, 0, "0 bytes"),
        (binary_size, 1_536, "1.5 KiB"),
        (binary_size, 32 * 2**20, "32 MiB"),
        (duration, 0.025, "25.0 ms"),
        (duration, 2e-7, "0.200 µs"),
    ],
)
def test_a_number_takes_the_largest_unit_that_it_fills(write, value, text):
    assert write(value) == text


@pytest.mark.parametrize(
    ("ratio", "of_time", "text"),
    [
        (1.47, True, "1.47x slower"),
        (0.5, True, "2.00x faster"),
        (0.25, False, "4.00x smaller"),
        (1.003, False, "0.3% larger"),
        (0.99999, True, "about equal"),
        (1, True, "equal"),
    ],
)
def test_a_ratio_says_which_way_it_goes(ratio, of_time, text):
    assert comparative(ratio, of_time) == text.replace("x", "\N{MULTIPLICATION SIGN}")


@pytest.mark.parametrize("width", [340, 700, 1200])
def test_the_fastest_dot_is_named_within_the_picture(width):
    rows = [
        Row(
            scheme="ml-dsa-44",
            implementation=f"implementation-{number}",
            kind="signature",
            size=CodeSize(text=1, data=0, bss=0),
            operations=dict.fromkeys(
                Kind.SIGNATURE.operations, Figures(median=9_000 - number, stack_bytes=2**number)
            ),
        )
        for number in range(16)
    ]
    origin = Origin(name="board", source="model", description="24 MHz")
    (ranking,) = Ranking.as_listed(Table(origin=origin, rows=rows))
    texts = ElementTree.fromstring(pareto_chart(ranking, width)).findall("{*}text")
    (name,) = (one for one in texts if one.text == rows[-1].name)
    assert name.get("text-anchor") == "end"
    assert float(name.get("x")) <= width
