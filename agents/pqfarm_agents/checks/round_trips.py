"""Honest exchanges in the `test` program, with messages of awkward lengths."""

from collections.abc import Iterator
from dataclasses import replace

from pqfarm.model.results import Finding, Stage, Tested
from pqfarm_agents.session import budgets
from pqfarm_agents.session.cases import varied_cases
from pqfarm_agents.session.context import Context, RegistryEntry
from pqfarm_agents.session.exchanges import problems_in, run_exchange


def _check(context: Context) -> Iterator[Finding | Tested]:
    """A wrong field in record 0 is left to `kat`, which may say more exactly what is wrong."""
    if not context.first_is_right:
        context.log("Record 0 is wrong, so there is nothing to learn from bad input.")
        yield from problems_in(context.first)
        return
    if context.first_cycles >= context.budget.cycles:
        return
    done, rest = 1, replace(context.budget, runs=context.budget.runs - 1)
    for case in rest.ration(varied_cases(context.kind), context.harness):
        done += 1
        expected = context.likely(case)
        exchange = run_exchange(context.harness, case, expected)
        if problems := problems_in(exchange, expected):
            yield from problems
            return
        context.require_accepted(exchange)
        yield Tested(exchanges=1)
    context.log(f"Round trips: {done}.")


ENTRY = RegistryEntry(Stage.TEST, _check, lambda c: not c.own_randomness, budgets.ROUND_TRIPS)
