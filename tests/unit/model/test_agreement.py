import pytest

from pqfarm.model.agreement import compared_across_targets, compared_with_peers
from pqfarm.model.results import JobResult, KatCoverage


def result(target, records, first, whole):
    kat = KatCoverage(
        records=records, sha256_first=first * 64, sha256_all=whole * 64, published="none"
    )
    return JobResult(
        scheme="toy",
        implementation="ref",
        source_hash="0" * 64,
        target=target,
        source="model",
        effort="standard",
        verdict="pass",
        kat=kat,
    )


@pytest.mark.parametrize(
    ("answers", "agrees"),
    [
        ((100, "a", "b"), True),
        ((2, "a", "c"), True),
        ((100, "a", "c"), False),
        ((2, "c", "c"), False),
    ],
    ids=["the same", "fewer records", "a later record", "the first record"],
)
def test_targets_and_peers_are_compared_by_one_rule(answers, agrees):
    earlier, later = result("one", 100, "a", "b"), result("other", *answers)
    assert compared_across_targets(later, [earlier]).verdict == ("pass" if agrees else "fail")
    first, second = compared_with_peers([earlier, later])
    assert (first, second.verdict, bool(second.findings)) == (earlier, "pass", not agrees)
