from xml.etree import ElementTree

import pytest

from pqfarm.reports.charts import Point, history_chart
from pqfarm.reports.svg import Axis
from pqfarm.reports.units import abbreviated, binary_size, duration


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
