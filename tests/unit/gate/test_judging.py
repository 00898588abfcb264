"""Verdicts, thresholds and reports, on made-up results."""

from xml.etree import ElementTree

import pytest

from pqfarm.gate.judging import judge, judge_all
from pqfarm.gate.junit import junit
from pqfarm.gate.markdown import MAX_CHARACTERS, markdown
from pqfarm.gate.matching import match_bases
from pqfarm.gate.thresholds import Thresholds, read_thresholds
from pqfarm.model.errors import BadInput
from pqfarm.model.results import Comparison, PairedTiming
from pqfarm.model.statistics import Ratio, median_ratio
from tests.support.results import measured, spec_of
from tests.support.runs import HOST
from tests.support.samples import failing_result

SPEC, USUAL = spec_of(), Thresholds()
BASE = measured(SPEC)


@pytest.mark.parametrize(
    ("head", "outcome"),
    [
        ({"cycles": 1_010_000}, "passed"),
        ({"cycles": 1_010_001}, "regressed"),
        ({"cycles": 500_000}, "passed"),
        ({"stack": 4_032}, "passed"),
        ({"stack": 4_033}, "regressed"),
        ({"size": {"text": 5_120, "data": 0, "bss": 49}}, "regressed"),
        ({"size": {"text": 5_222, "data": 0, "bss": 16}}, "passed"),
        ({"size": {"text": 5_223, "data": 0, "bss": 16}}, "regressed"),
    ],
)
def test_a_figure_may_reach_its_threshold_but_not_pass_it(head, outcome):
    assert judge(measured(SPEC, base=BASE, **head), USUAL).outcome == outcome


def test_only_seeds_that_both_ran_are_compared():
    base = measured(SPEC, cycles=(100, 900, 5_000))
    assert judge(measured(SPEC, cycles=(100, 900), base=base), USUAL).changes[2].percent == 0


@pytest.mark.parametrize(
    ("low", "median", "outcome"),
    [(1.02, 1.04, "regressed"), (0.99, 1.04, "passed"), (1.01, 1.02, "passed")],
)
def test_a_host_needs_both_the_threshold_and_an_interval_above_zero(low, median, outcome):
    spec = spec_of(HOST)
    timing = PairedTiming(
        ratio=Ratio(median=median, low=low, high=1.06), pairs=90, base_cycles=9000
    )
    timings = dict.fromkeys(spec.scheme.kind.operations, timing)
    head = measured(spec, cycles=2_000_000, base=measured(spec), timings=timings)
    assert judge(head, USUAL).outcome == outcome


def test_the_interval_is_the_sign_tests():
    assert median_ratio(range(1, 10)) == Ratio(median=5, low=2, high=8)
    assert median_ratio(range(1, 7)) == Ratio(median=3.5, low=1, high=6)


def test_what_cannot_be_compared_is_never_the_heads_fault():
    older = measured(SPEC, platform=BASE.platform.model_copy(update={"epoch": 0}))
    on_host = spec_of(HOST)
    for head in (
        measured(SPEC, cycles=2_000_000, base=older),
        measured(SPEC, base=failing_result(SPEC, "The board caught fire.", "error")),
        measured(on_host, cycles=2_000_000, base=measured(on_host)),
        failing_result(SPEC, "The board caught fire.", "error"),
    ):
        assert judge_all([head], USUAL).verdict.exit_status == 3
    assert judge(measured(SPEC), USUAL, base_targets=[HOST]).outcome == "incomparable"


def test_a_head_that_no_longer_fits_has_regressed():
    too_large = failing_result(SPEC, "It needs 2 MB of flash.", "skip")
    assert judge(too_large, USUAL).outcome == "skipped"
    with_base = too_large.model_copy(update={"comparison": Comparison(base=BASE)})
    assert judge(with_base, USUAL).outcome == "regressed"


def test_a_new_leak_is_a_regression_and_an_old_one_that_moved_is_not():
    def leak(function, line):
        site = {"function": function, "file": "poly.c", "line": line}
        return [{"kind": "secret-branch", "severity": "warning", "message": "A branch.", **site}]

    base = measured(SPEC, findings=leak("reduce", 4))
    assert judge(measured(SPEC, base=base, findings=leak("reduce", 9)), USUAL).outcome == "passed"
    assert judge(measured(SPEC, base=base, findings=leak("pack", 4)), USUAL).outcome == "regressed"
    in_part = base.model_copy(update={"labels": {"constant-time-run": "partial"}})
    assert judge(measured(SPEC, base=in_part, findings=leak("pack", 4)), USUAL).outcome == "passed"


def test_a_head_finds_its_base_by_name_or_as_the_only_one():
    ref, fast, mine = ("kem", "ref"), ("kem", "fast"), ("kem", "mine")
    assert match_bases([mine], [ref]) == {mine: ref}
    assert match_bases([ref, mine], [ref]) == {ref: ref}
    assert match_bases([mine], [ref, fast]) == {}


@pytest.mark.parametrize("typed", [0.5, "0.5", "0.5%", " 0,5 % ", ".5", "+0.5%"])
def test_a_percentage_is_read_however_it_is_typed(typed):
    assert str(read_thresholds({"Host-Cycles": typed}, {}).host_cycles) == "0.5%"


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"stack": 64}, "say whether 64 means"),
        ({"stack": "1,024 B"}, "two readings"),
        ({"cycles": "-1"}, "not an amount"),
        ({"cycles": "9 B"}, "in percent"),
        ({"speed": 1}, "has no key 'speed'"),
    ],
)
def test_a_doubtful_threshold_is_refused(table, cause):
    with pytest.raises(BadInput, match=cause):
        read_thresholds(table, {})


def test_text_from_an_implementation_stays_text():
    hostile = "```\n@everyone <img src=x> ]]> \x1b[2J\x00"
    report = judge_all([failing_result(spec_of(name="a`b<c>"), hostile)], USUAL)
    assert "``ml-kem-768/a`b<c> on virtual-stm32f4discovery``" in markdown(report)
    assert "\n````text\n```\n@everyone <img src=x> ]]>  [2J \n````\n" in markdown(report)
    case = ElementTree.fromstring(junit(report)).find(".//testcase")
    assert case.get("name") == "ml-kem-768/a`b<c>"
    assert case.find("failure").text == "```\n@everyone <img src=x> ]]> ?[2J?"


def test_a_long_summary_fits_a_comment_and_starts_with_the_worst():
    results = [measured(SPEC, cycles=1_000_001, base=BASE)] * 400 + [failing_result(SPEC, "Oh.")]
    summary = markdown(judge_all(results, USUAL))
    assert len(summary) < MAX_CHARACTERS + 100
    assert summary.index(": failed") < summary.index(": passed")
    assert summary.endswith("more did not fit here.\n")
