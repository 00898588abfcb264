"""Signing and opening with `m == sm`, as SUPERCOP's try.c and pqm4's speed.c both do."""

from pqfarm.model.results import Finding, Stage, Tested
from pqfarm.model.schemes import Kind
from pqfarm_agents.build.adaptation import USUAL_ROOM
from pqfarm_agents.build.programs import Program
from pqfarm_agents.session import budgets
from pqfarm_agents.session.client import Harness
from pqfarm_agents.session.context import Context, RegistryEntry
from pqfarm_agents.session.exchanges import problems_in, run_exchange
from pqfarm_agents.session.placed import can_be_placed, problems_in_place


def _check(context: Context) -> list[Finding] | list[Tested]:
    with context.start_aside(Program.TEST) as harness:
        return _problems(context, harness)


def _problems(context: Context, harness: Harness) -> list[Finding] | list[Tested]:
    first = context.first
    if problems := problems_in_place(context, harness, first.case, first.values):
        return problems
    context.log("Opened in place." if context.only_verifies else "Signed and opened in place.")
    # A message that is longer than a signature overlaps the place that it moves to.
    overlaps = (harness.hello.sizes.signature or 0) < USUAL_ROOM
    if not overlaps or context.budget.runs * context.first_cycles > context.budget.cycles:
        return [Tested(exchanges=1)]
    case = first.case.with_message("test", b"in place", USUAL_ROOM)
    expected = context.expected(case)
    apart = run_exchange(harness, case, expected or {})
    problems = problems_in(apart, expected)
    problems = problems or problems_in_place(context, harness, case, apart.values)
    return problems or [Tested(exchanges=3)]


def _applies(context: Context) -> bool:
    return context.kind is Kind.SIGNATURE and can_be_placed(context)


ENTRY = RegistryEntry(Stage.TEST, _check, _applies, budgets.IN_PLACE, only_if_passing=True)
