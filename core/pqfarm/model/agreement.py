"""With no reference to say what is right, runs must at least agree with each other.

Two runs agree if they gave the same answer to every question that both were asked.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pqfarm.model.findings import FindingKind
from pqfarm.model.results import Finding, JobResult, Stage, Verdict

_FIELDS = ("public_key", "secret_key", "ciphertext", "shared_secret", "signed_message")


class Question(NamedTuple):
    subject: str
    """The start of a sentence."""
    seed: str | None = None


def answers(result: JobResult) -> dict[Question, str]:
    """Seeds first, since their digests name the field. Fields come in the order they are made."""
    given = {
        Question(f"On seed {seed}, the {field.replace('_', ' ')}", seed): digests[field]
        for report in result.vectors
        for seed, digests in report.digests.items()
        for field in (*_FIELDS, *digests)
        if field in digests
    }
    if (kat := result.kat) and not result.only:  # A verifier's records are not its own.
        given[Question("Record 0")] = kat.sha256_first
        # A slow target runs fewer records, and then only the first can be compared.
        given[Question(f"The digest of {kat.records} records")] = kat.sha256_all
    return given


def first_difference(one: JobResult, other: JobResult) -> Question | None:
    """Among the records. Seeds are left to the nightly vote, which can tell the minority."""
    theirs = {key: answer for key, answer in answers(other).items() if not key.seed}
    return next((key for key, own in answers(one).items() if theirs.get(key, own) != own), None)


def rests_on_agreement(result: JobResult) -> bool:
    """It passed, with neither a reference nor a published digest to say that it should."""
    unpublished = result.kat is not None and result.kat.published == "none"
    return result.verdict is Verdict.PASS and not result.verified and unpublished


def agreement_by_target(result: JobResult, others: Iterable[JobResult]) -> dict[str, bool]:
    """`others` are runs of the same sources. The last on each target stands for it."""
    return {other.target: not first_difference(result, other) for other in others if other.kat}


def compared_across_targets(result: JobResult, others: Iterable[JobResult]) -> JobResult:
    """Nothing says which of two is wrong: it is the later that fails."""
    differing = [name for name, same in agreement_by_target(result, others).items() if not same]
    if not (differing and rests_on_agreement(result)):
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


def compared_with_peers(results: Iterable[JobResult]) -> Iterator[JobResult]:
    """Only a warning: two right implementations may draw their randomness in different ways."""
    first_of: dict[str, JobResult] = {}
    for result in results:
        peer = first_of.setdefault(result.scheme, result) if rests_on_agreement(result) else result
        if question := first_difference(result, peer):
            finding = Finding(
                kind=FindingKind.IMPLEMENTATIONS_DISAGREE,
                stage=Stage.KAT,
                message=f"{question.subject} differs from that of {peer.implementation} "
                f"on {peer.target}.",
            )
            result = result.model_copy(update={"findings": (*result.findings, finding)})
        yield result
