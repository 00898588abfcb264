"""What must go wherever a result's figures do: in the terminal, and in every export."""

import csv
import io
import json
import re

import pytest

from pqfarm.model.results import Report
from pqfarm.reports.baselines import under_baselines
from pqfarm.reports.charts import comparisons_chart
from pqfarm.reports.comparison_text import ComparisonFormat, export_comparison
from pqfarm.reports.exports import Format, export
from pqfarm.reports.pqm4_reader import read_pqm4_table
from pqfarm.reports.table import Tables
from pqfarm_cli.output.reports import print_report
from tests.support.results import measured, spec_of

OF_TABLES = [str(one) for one in Format]
OF_COMPARISONS = [f"compare {one}" for one in (*ComparisonFormat, "svg")]


@pytest.fixture(params=["terminal", *OF_TABLES, *OF_COMPARISONS])
def written(request, capsys):
    """What a reader gets, in lower-case words, of a result with these changes."""

    def write(**changes):
        results = [measured(spec_of(name="plain")), measured(spec_of(name="mine"), **changes)]
        if request.param == "terminal":
            print_report(Report.of(results), as_json=False)
            return capsys.readouterr().out
        if request.param in OF_TABLES:
            return export(Tables.of(results).tables, Format(request.param))
        (compared,) = under_baselines(results, [])
        if request.param == "compare svg":
            return comparisons_chart([compared])
        return export_comparison(compared, ComparisonFormat(request.param.split()[1]))

    def in_words(**changes):
        return " ".join(
            re.findall(r"[a-z0-9]+", re.sub(r"'|(?<=\d),(?=\d{3}\b)", "", write(**changes).lower()))
        )

    return in_words


@pytest.mark.parametrize("label", ["leaks", "needs-review", "not-checked"])
def test_a_constant_time_label_is_shown(written, label):
    shown = f"constant time {label.replace('-', ' ')}"
    assert shown in written(labels={"constant-time": label})
    assert shown not in written(labels={"constant-time": "clean"})


def test_the_symmetric_code_is_named(written):
    assert "the farms own keccak sha 2 and aes" in written()
    build = dict(measured(spec_of()).build) | {"symmetric_code": {"own": ["sha3"]}}
    assert "the implementations own keccak" in written(build=build)


def test_constructors_are_shown(written):
    assert "77777" in written(constructor_cycles=77_777)


def test_a_doubt_is_shown(written):
    said = re.compile("in doubt|doubt noisy")
    assert said.search(written(doubt="noisy"))
    assert not said.search(written())


def test_a_tracker_keeps_times_in_doubt_out_of_its_series():
    tables = Tables.of([measured(spec_of(), doubt="unconfirmed")]).tables
    name = "virtual-stm32f4discovery/ml-kem-768/ref/encaps"
    assert "cycles" not in json.loads(export(tables, Format.BENCHER))[name]
    points = json.loads(export(tables, Format.GITHUB_ACTION_BENCHMARK))
    assert name not in [one["name"] for one in points]


@pytest.mark.parametrize("chosen", [Format.PQM4_CSV, Format.PQM4_MARKDOWN])
def test_notes_leave_pqm4s_tables_as_they_are(chosen):
    def exported(**changes):
        spec = spec_of(name="a|b,c")
        return export(Tables.of([measured(spec, **changes)]).tables, chosen)

    noted = exported(labels={"constant-time": "leaks"}, constructor_cycles=5, doubt="noisy")
    (row,) = read_pqm4_table(noted.encode(), "noted")
    assert [row] == read_pqm4_table(exported().encode(), "plain")
    if chosen is Format.PQM4_CSV:
        assert {len(line) for line in csv.reader(io.StringIO(noted))} == {11}
