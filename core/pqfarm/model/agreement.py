"""With no reference, the same sources must at least give the same answers on every target."""

from collections.abc import Mapping

from pqfarm.model.findings import FindingKind
from pqfarm.model.results import Finding, JobResult, KatCoverage, Stage, Verdict


def rests_on_agreement(result: JobResult) -> bool:
    """It passed, with neither a reference nor a published digest to say that it should."""
    unpublished = result.kat is not None and result.kat.published == "none"
    return result.verdict is Verdict.PASS and not result.verified and unpublished


def agree(one: KatCoverage, other: KatCoverage) -> bool:
    """A slow target runs fewer records, and then only the first can be compared."""
    if one.records == other.records:
        return one.sha256_all == other.sha256_all
    return one.sha256_first == other.sha256_first


def held_to(result: JobResult, others: Mapping[str, KatCoverage]) -> JobResult:
    """`others` is by target. Nothing says which of two is wrong: it is the later that fails."""
    if not (result.kat and rests_on_agreement(result)):
        return result
    differing = [target for target, theirs in others.items() if not agree(result.kat, theirs)]
    if not differing:
        return result
    finding = Finding(
        kind=FindingKind.TARGETS_DISAGREE,
        stage=Stage.KAT,
        message=(
            f"On the same seeds, its answers on {result.target} differ from those on "
            f"{' and '.join(differing)}. With no reference, either may be the wrong one. Look for "
            "code that depends on the size of long, the sign of char or uninitialised memory."
        ),
    )
    return result.model_copy(
        update={
            "verdict": Verdict.FAIL,
            "stages": result.stages | {Stage.KAT: Verdict.FAIL},
            "findings": (*result.findings, finding),
            "operations": {},
        }
    )
