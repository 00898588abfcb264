"""Tells from one scheme's results who agrees, who differs, and who is in the minority."""

from collections.abc import Sequence
from dataclasses import dataclass

from pqfarm.model.agreement import answers
from pqfarm.model.results import Finding, JobResult, Stage, Verdict
from pqfarm.wire.nights import Status


@dataclass(frozen=True)
class CellVerdict:
    status: Status
    detail: str = ""
    seed: str | None = None
    in_minority: bool = False


def judge(result: JobResult, peers: Sequence[JobResult]) -> CellVerdict:
    """`peers` should all give the same answers, and include the result itself."""
    problem = next((one for one in result.findings if not one.is_warning), None)
    if result.verdict is Verdict.PASS:
        is_settled = result.verified and not result.has_own_reference
        return CellVerdict(Status.AGREES) if is_settled else _by_vote(result, peers)
    if problem and result.verdict is Verdict.FAIL and problem.stage is not Stage.BUILD:
        return _against_the_reference(problem, peers)
    why = problem or next(iter(result.findings), None)
    prefix = "It does not build. " if result.verdict is Verdict.FAIL else ""
    return CellVerdict(Status.NOT_RUN, prefix + (why.message if why else ""))


def _against_the_reference(problem: Finding, peers: Sequence[JobResult]) -> CellVerdict:
    passed = sum(peer.verdict is Verdict.PASS for peer in peers)
    failed = sum(
        peer.verdict is Verdict.FAIL and peer.stages.get(Stage.BUILD) is Verdict.PASS
        for peer in peers
    )
    tally = f"Of the scheme's {passed + failed} runs, {passed} passed."
    # The reference, or the published digest, has a vote too.
    return CellVerdict(Status.DIFFERS, f"{problem.message} {tally}", problem.seed, failed <= passed)


def _by_vote(result: JobResult, peers: Sequence[JobResult]) -> CellVerdict:
    variant = result.kat and result.kat.variant
    ballots = [answers(peer) for peer in peers if peer.kat and peer.kat.variant == variant]
    for question, answer in answers(result).items():
        given = [ballot[question] for ballot in ballots if question in ballot]
        same = given.count(answer)
        rival = max((given.count(other) for other in given if other != answer), default=0)
        if rival >= same:
            where, seed = question
            tally = f"{same} of {len(given)} runs gave this answer, and there is no reference."
            return CellVerdict(Status.DIFFERS, f"{where} differs. {tally}", seed, rival > same)
    return CellVerdict(Status.AGREES)
