import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pqfarm.model.schemes import Kind
from pqfarm.reports.exports import Format, export
from pqfarm.reports.ranking import pareto_front
from pqfarm.reports.table import Figures, Origin, Row, Table

FIGURES = Figures(median=1200, mean=1234, min=1000, max=1500, stack_bytes=64)
TABLE = Table(
    origin=Origin(name="virtual-board", source="model", description="24 MHz"),
    rows=[
        Row(
            scheme="kem",
            implementation="m4_fast",
            kind="kem",
            operations=dict.fromkeys(Kind.KEM.operations, FIGURES),
        )
    ],
)


@pytest.mark.parametrize("chosen", Format)
def test_every_format_says_where_its_figures_are_from(chosen):
    assert "virtual-board" in export([TABLE], chosen)


def test_benchers_format():
    assert json.loads(export([TABLE], Format.BENCHER))["virtual-board/kem/m4_fast/encaps"] == {
        "cycles": {"value": 1200, "lower_value": 1000, "upper_value": 1500},
        "stack-bytes": {"value": 64},
    }


def test_github_action_benchmarks_format():
    first = json.loads(export([TABLE], Format.GITHUB_ACTION_BENCHMARK))[0]
    assert "not silicon" in first.pop("extra")
    assert first == {"name": "virtual-board/kem/m4_fast/keypair", "unit": "cycles", "value": 1200}


def test_latex():
    lines = export([TABLE], Format.LATEX).splitlines()
    name = r"\raggedright kem/\allowbreak{}m4\_fast"
    assert name + r" & 1\,200 & 1\,200 & 1\,200 & 3\,600 & baseline \\" in lines
    assert name + r" & 64 & -- & -- & -- & -- & -- \\" in lines


def test_a_third_partys_table_is_named_among_others():
    origin = Origin(name="theirs", source="published", description="a board")
    theirs = Table(origin=origin, rows=TABLE.rows)
    assert "theirs (published elsewhere)" in export([TABLE, theirs], Format.PQM4_MARKDOWN)
    assert "theirs" not in export([theirs], Format.PQM4_MARKDOWN)


@settings(derandomize=True, deadline=None)
@given(st.sets(st.tuples(st.integers(0, 9), st.integers(0, 9))))
def test_the_pareto_front_is_what_nothing_beats(points):
    def beaten(x, y):
        return any(a <= x and b <= y for a, b in points - {(x, y)})

    assert pareto_front(points) == sorted(point for point in points if not beaten(*point))
