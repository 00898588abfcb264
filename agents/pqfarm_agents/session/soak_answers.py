"""The seeds of a soak, and the oracle's digest for each. Those of the fixed seeds are cached."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count

from pqfarm.model.schemes import Kind
from pqfarm_agents.session.batches import run_exchanges, split_digests
from pqfarm_agents.session.cases import Case, fixed_cases, fresh_case
from pqfarm_agents.session.oracle import Oracle
from pqfarm_agents.system import cache

_FRESH_ONE_IN = 4


class SoakAnswers:
    """One seed in four is fresh, from the first on, and so is each after the first `mixed`."""

    def __init__(self, oracle: Oracle, kind: Kind, mixed: int, cached: Sequence[bytes]) -> None:
        self._oracle, self._kind, self._mixed = oracle, kind, mixed
        self._cached = iter(cached)
        self.fixed: dict[bytes, bytes | None] = {}
        """By seed, in order, for those that were handed out."""
        self.spent_cycles = 0
        """By the oracle."""

    def cases(self) -> Iterator[Case]:
        fixed = fixed_cases(self._kind, "soak")
        for number in count():
            if number % _FRESH_ONE_IN == 0 or number >= self._mixed:
                yield fresh_case(self._kind)
            else:
                case = next(fixed)
                self.fixed[case.seed] = next(self._cached, None)
                yield case

    def digests(self, cases: Sequence[Case]) -> list[bytes]:
        found = {case.seed: digest for case in cases if (digest := self.fixed.get(case.seed))}
        if unknown := [case for case in cases if case.seed not in found]:
            with self._oracle.program() as harness:
                before = harness.spent_cycles()
                answers = run_exchanges(harness, unknown)
                self.spent_cycles += harness.spent_cycles() - before
            found |= {case.seed: one for case, one in zip(unknown, answers, strict=True)}
            self.fixed |= {seed: one for seed, one in found.items() if seed in self.fixed}
        return [found[case.seed] for case in cases]


@contextmanager
def soak_answers(oracle: Oracle, kind: Kind, mixed: int) -> Iterator[SoakAnswers]:
    key = oracle.key_of("soak", next(fixed_cases(kind, "soak")).message)
    cached = (cache.load(key) or {}).get("digests", b"")
    answers = SoakAnswers(oracle, kind, mixed, split_digests(cached))
    try:
        yield answers
    finally:
        # Each batch is answered before the next is made, so only the last can be missing.
        known = b"".join(filter(None, answers.fixed.values()))
        if len(known) > len(cached):
            cache.store(key, {"digests": known})
