"""Tries seeds on an instrumented reference, and keeps one for each corner that it meets."""

from collections.abc import Iterator, Sequence
from itertools import islice

from pqfarm.model.corners import Corners, FoundCase
from pqfarm_agents.session.cases import TIMED_MESSAGE_BYTES, Case, fixed_cases

from .programs import Subject


def observe(subject: Subject, cases: Sequence[Case]) -> Iterator[tuple[dict[str, int], int]]:
    """For each case: the score of each of its corners, and its cost."""
    given = b"".join(case.seed + (case.message or bytes(TIMED_MESSAGE_BYTES)) for case in cases)
    for line in subject.run("search", "probe", given):
        *notes, cost = line.split("\t")
        pairs = (note.split(":", 1) for note in notes)
        yield {words: int(score) for score, words in pairs}, int(cost)


def search(subject: Subject, seeds: int) -> Corners:
    """Prefers a seed that is cheap, and on few other corners, so that a failure is telling."""
    cases = list(islice(fixed_cases(subject.entry.scheme.kind, "corner"), seeds))
    best: dict[str, tuple[int, int, int, str]] = {}
    for case, (scores, cost) in zip(cases, observe(subject, cases), strict=True):
        for words, score in scores.items():
            merit = (score, -cost, -len(scores), case.seed.hex())
            best[words] = max(best.get(words, merit), merit)
    found = (
        FoundCase(description=words.format(score), seed=seed)
        for words, (score, _, _, seed) in sorted(best.items())
    )
    return Corners(found=tuple(found))
