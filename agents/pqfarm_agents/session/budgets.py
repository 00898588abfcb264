"""The table of budgets: what each check and measurement may spend."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import TypeVar

from pqfarm.model.jobs import JobSpec
from pqfarm.model.results import Effort
from pqfarm.model.schemes import Kind
from pqfarm_agents.session.client import Harness

Item = TypeVar("Item")

_FEWEST_SIGNATURES = 4
_SIGNING_DEADLINES = 400 * 10**9
"""A deadline is some thirty times what signing takes, so this is a few seconds on a host."""


@dataclass(frozen=True)
class Budget:
    """Work stops at so many runs or so many cycles, whichever comes first."""

    runs: int = 0
    cycles: int = 0

    def ration(self, items: Iterable[Item], harness: Harness) -> Iterator[Item]:
        """Always the first item; then more while one of average cost would still fit."""
        before = harness.spent_cycles()
        for done, item in enumerate(islice(items, self.runs)):
            if done and (harness.spent_cycles() - before) * (done + 1) > self.cycles * done:
                return
            yield item


@dataclass(frozen=True)
class Budgets:
    """A row of the table. For each effort: runs, and millions of cycles."""

    quick: tuple[int, int] = (0, 0)
    standard: tuple[int, int] = (0, 0)
    thorough: tuple[int, int] = (0, 0)
    signatures: "Budgets | None" = None
    """Where they need more than a KEM."""
    signs: bool = False
    """Each run takes a signature, which the oracle must make for code that only verifies."""

    def of(self, spec: JobSpec) -> Budget:
        row = self.signatures if self.signatures and spec.scheme.kind is Kind.SIGNATURE else self
        return row.at(spec.options.effort)

    def at(self, effort: Effort) -> Budget:
        cells = {Effort.QUICK: self.quick, Effort.STANDARD: self.standard}
        runs, millions = cells.get(effort, self.thorough)
        return Budget(runs, millions * 10**6)


def signed_by_oracle(spec: JobSpec) -> int:
    """How many signatures one check may ask for. It goes by the scheme, so that samples repeat."""
    if spec.scheme.reference_only_verifies or spec.scheme.stateful:
        return sys.maxsize  # To fit a key costs little more than to verify.
    scale = 10 if spec.options.effort is Effort.THOROUGH else 1
    return scale * max(_FEWEST_SIGNATURES, _SIGNING_DEADLINES // spec.scheme.deadline_cycles)


def fresh_from_oracle(spec: JobSpec) -> int:
    """Fewer, since no cache holds them."""
    return signed_by_oracle(spec) // _FEWEST_SIGNATURES


QUICK_SCHEME_DEADLINE = 200_000_000
"""No figure of a scheme with such a deadline is taken from the `test` stage."""
NONE = Budgets()
ROUND_TRIPS = Budgets((10, 200), (10, 300), (100, 10_000), signs=True)
# For signatures, enough for every crafted one and every region of ML-DSA-87 on a board.
BAD_INPUT = Budgets((8, 100), (1_000, 1_000), (100_000, 60_000))
BAD_INPUT = replace(BAD_INPUT, signatures=replace(BAD_INPUT, standard=(1_000, 3_000)))
# Enough for every byte of ML-KEM's ciphertexts; on a host, for ML-DSA's signatures too.
EVERY_BYTE = Budgets(standard=(10_000, 8_000), thorough=(100_000, 60_000))
EVERY_BYTE_ON_A_HOST = Budgets(standard=(50_000, 3_000), thorough=(500_000, 30_000))
# Enough for every case of ML-DSA-87 in code that spares its stack.
CORNER_CASES = Budgets(standard=(1_000, 5_000), thorough=(1_000, 60_000))
ONE_MORE_EXCHANGE = Budgets(standard=(1, 300), thorough=(1, 10_000))
BLOCK_BOUNDARIES = Budgets(standard=(200, 300), thorough=(200, 30_000), signs=True)
# One exchange, and two more with a long message if the budget would do for so many.
IN_PLACE = Budgets(standard=(10, 3_000), thorough=(10, 60_000))
ODD_ADDRESSES = Budgets(standard=(6, 500), thorough=(6, 30_000))
SEEDED_FUNCTIONS = Budgets(standard=(8, 3_000), thorough=(100, 60_000))
OPTIONAL_FUNCTIONS = Budgets(standard=(19, 3_000), thorough=(19, 60_000))
SANITIZERS = Budgets(standard=(8, 2_000), thorough=(8, 100_000), signs=True)
# Valgrind is some thirty times slower than the sanitizers.
CONSTANT_TIME = Budgets(standard=(1, 300), thorough=(1, 10_000))
KNOWN_ANSWERS = Budgets((2, 200), (100, 3_000), (100, 50_000), signs=True)
# Enough to spend a key of 1,024 signatures, on a board if they are LMS's.
ONE_TIME_KEYS = Budgets((40, 500), (1_100, 12_000), (70_000, 120_000))
# The cycles let the slowest ML-KEM and ML-DSA do all their runs.
SOAK = Budgets(standard=(4_000, 24_000), thorough=(12_000, 72_000))
SOAK = replace(SOAK, signatures=Budgets(standard=(1_000, 48_000), thorough=(5_000, 144_000)))
SOAK_ON_A_HOST = Budgets(standard=(20_000, 12_000), thorough=(60_000, 60_000))
SOAK_ON_A_HOST = replace(
    SOAK_ON_A_HOST, signatures=Budgets(standard=(5_000, 24_000), thorough=(15_000, 72_000))
)
# A command for each call, which costs the agent more than the target.
SOAK_SINGLY = Budgets(standard=(500, 3_000), thorough=(5_000, 60_000))
# In calls, of which most are on altered signatures.
VERIFIER_SOAK = Budgets(standard=(2_000, 2_000), thorough=(20_000, 30_000))
# Signing by rejection sampling needs many seeds before its mean settles.
SPEED = Budgets((1, 200), (10, 2_000), (100, 30_000), signs=True)
SPEED = replace(SPEED, signatures=Budgets((1, 200), (100, 2_000), (1_000, 30_000)))
FUNCTION_SPEED = Budgets(standard=(5, 1_000), thorough=(50, 30_000))
FUNCTION_SPEED = replace(FUNCTION_SPEED, signatures=replace(FUNCTION_SPEED, standard=(15, 1_000)))
# On a host, programs take turns. A round is one start of each; those of a job share SPEED's cycles.
ROUNDS_OF_A_JOB = Budgets((1, 0), (5, 0), (5, 0))
ROUNDS_BESIDE_BASE = Budgets((31, 10_000), (31, 10_000), (31, 10_000))
ROUND_BESIDE_BASE = Budget(10, 100_000_000)
# Of each call, unless an exchange takes these cycles. The first finds other code in the caches.
REPEATS = Budget(5, 20_000_000)
# For `pqfarm compare`: the rounds; a round's turns, with cycles for each program; a turn's seeds.
ROUNDS_SIDE_BY_SIDE = Budgets((1, 0), (3, 0), (9, 0))
ROUND_SIDE_BY_SIDE = Budget(15, 1_000_000_000)
FEWEST_TURNS_SIDE_BY_SIDE = 2
TURN = Budget(6, 20_000_000)
STACK = Budgets((1, 200), (3, 100), (10, 1_000), signs=True)
# Of each call on a virtual board, which is many times slower while watched. Zero is no limit.
WATCHING = Budgets(quick=(1, 500))
