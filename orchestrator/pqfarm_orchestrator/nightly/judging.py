"""Tells from one scheme's results who agrees, who differs, and who is in the minority."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pqfarm.model.results import Finding, JobResult, Stage, Verdict
from pqfarm.wire.nights import Status

_Question = tuple[str | None, str]
"""A seed, or None for the first known-answer record; and a field."""

_FIELDS = ("public_key", "secret_key", "ciphertext", "shared_secret", "signed_message")


@dataclass(frozen=True)
class Judgement:
    status: Status
    detail: str = ""
    seed: str | None = None
    in_minority: bool = False


def judge(result: JobResult, peers: Sequence[JobResult]) -> Judgement:
    """`peers` should all give the same answers, and include the result itself."""
    problem = next((one for one in result.findings if not one.is_warning), None)
    if result.verdict is Verdict.PASS:
        return Judgement(Status.AGREES) if result.verified else _by_vote(result, peers)
    if problem and result.verdict is Verdict.FAIL and problem.stage is not Stage.BUILD:
        return _against_the_reference(problem, peers)
    why = problem or next(iter(result.findings), None)
    prefix = "It does not build. " if result.verdict is Verdict.FAIL else ""
    return Judgement(Status.NOT_RUN, prefix + (why.message if why else ""))


def _against_the_reference(problem: Finding, peers: Sequence[JobResult]) -> Judgement:
    passed = sum(peer.verdict is Verdict.PASS for peer in peers)
    failed = sum(
        peer.verdict is Verdict.FAIL and peer.stages.get(Stage.BUILD) is Verdict.PASS
        for peer in peers
    )
    tally = f"Of the scheme's {passed + failed} runs, {passed} passed."
    # The reference, or the published digest, has a vote too.
    return Judgement(Status.DIFFERS, f"{problem.message} {tally}", problem.seed, failed <= passed)


def _by_vote(result: JobResult, peers: Sequence[JobResult]) -> Judgement:
    variant = result.kat and result.kat.variant
    ballots = [dict(_answers(peer)) for peer in peers if peer.kat and peer.kat.variant == variant]
    for question, answer in _answers(result):
        given = [ballot[question] for ballot in ballots if question in ballot]
        same = given.count(answer)
        rival = max((given.count(other) for other in given if other != answer), default=0)
        if rival >= same:
            seed, field = question
            where = f"On seed {seed}, the {field.replace('_', ' ')}" if seed else "Record 0"
            tally = f"{same} of {len(given)} runs gave this answer, and there is no reference."
            return Judgement(Status.DIFFERS, f"{where} differs. {tally}", seed, rival > same)
    return Judgement(Status.AGREES)


def _answers(result: JobResult) -> Iterator[tuple[_Question, str]]:
    """Seeds first, since their digests name the field. Fields come in the order they are made."""
    for report in result.vectors:
        for seed, digests in report.digests.items():
            in_order = dict.fromkeys([*(one for one in _FIELDS if one in digests), *digests])
            yield from (((seed, field), digests[field]) for field in in_order)
    if result.kat:
        yield (None, "record"), result.kat.sha256_first
