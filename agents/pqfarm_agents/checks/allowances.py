"""How much each check does."""

from dataclasses import dataclass

from pqfarm.model.results import Effort
from pqfarm.model.schemes import Kind
from pqfarm_agents.session.plan import Allowance

_MILLION = 10**6


@dataclass(frozen=True)
class CheckPlan:
    bad_input: Allowance
    soak: Allowance | None
    sanitized_cycles: int
    """A scheme is checked under the sanitizers if one exchange takes fewer cycles than this."""
    traced_cycles: int
    """Likewise under valgrind, which is some thirty times slower."""


def checks_for(effort: Effort, kind: Kind) -> CheckPlan:
    if effort is Effort.QUICK:
        return CheckPlan(Allowance(8, 100 * _MILLION), None, 0, 0)
    if effort is Effort.STANDARD:
        # Enough for every crafted signature and every region of ML-DSA-87 on a board.
        millions = 3_000 if kind is Kind.SIGNATURE else 1_000
        bad_input = Allowance(1_000, millions * _MILLION)
        return CheckPlan(bad_input, None, 2_000 * _MILLION, 300 * _MILLION)
    return CheckPlan(
        bad_input=Allowance(100_000, 60_000 * _MILLION),
        soak=Allowance(5_000, 60_000 * _MILLION),
        sanitized_cycles=100_000 * _MILLION,
        traced_cycles=10_000 * _MILLION,
    )
