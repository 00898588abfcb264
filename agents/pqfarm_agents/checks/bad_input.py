"""Tries decapsulation or verification on as much bad input as the budget allows."""

from collections.abc import Iterator
from dataclasses import replace

from pqfarm.model.results import Effort, Finding, Source, Stage, Tested
from pqfarm_agents.session import budgets
from pqfarm_agents.session.bad_cases import REGION_BYTES, BadCase, Family, bad_cases
from pqfarm_agents.session.context import Context, RegistryEntry
from pqfarm_agents.session.exchanges import Exchange
from pqfarm_agents.session.rejection import judge_rejections

_OVERTIME = 5


def _check(context: Context) -> Iterator[Finding | Tested]:
    honest, tried = context.honest, list[Family]()

    def noted(case: BadCase) -> BadCase:
        tried.append(case.family)
        return case

    cases = map(noted, _within_budget(context, honest))
    findings = judge_rejections(context, context.harness, honest, cases)
    yield Tested(bad_inputs=len(tried) - tried.count(Family.HONEST))
    yield from findings


def _within_budget(context: Context, honest: Exchange) -> Iterator[BadCase]:
    """A host may go on past its budget to alter every region once, where a board samples."""
    harness, budget = context.harness, context.budget
    may_go_on = context.target.source is Source.HOST and context.effort is Effort.STANDARD
    longest = replace(budget, cycles=_OVERTIME * budget.cycles) if may_go_on else budget
    sent, _ = context.kind.operations[-1].reads
    regions = len(range(0, len(honest.values[sent]), REGION_BYTES))
    calls, altered, limit = 0, set[int](), harness.spent_cycles() + budget.cycles
    cases = bad_cases(context, honest, None if context.sole_exchange else harness)
    for case in longest.ration(cases, harness):
        yield case
        calls += 1
        if case.offset is not None:
            altered.add(case.offset // REGION_BYTES)
        if len(altered) == regions and harness.spent_cycles() > limit:
            break
    context.log(f"Calls on bad input: {calls:,}. Regions altered: {len(altered):,} of {regions:,}.")


ENTRY = RegistryEntry(
    Stage.TEST, _check, lambda c: c.first_is_right and c.reads_honest_keys, budgets.BAD_INPUT
)
