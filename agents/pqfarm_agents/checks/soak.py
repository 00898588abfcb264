"""Many exchanges on fresh seeds, for the mistake that is rare."""

from collections.abc import Iterator

from pqfarm.model.results import Stage, Tested
from pqfarm.model.vectors import VectorReport
from pqfarm_agents.build.programs import Program
from pqfarm_agents.session import budgets
from pqfarm_agents.session.cases import fresh_cases
from pqfarm_agents.session.context import Context, RegistryEntry


def _check(context: Context) -> Iterator[VectorReport | Tested]:
    done = 0
    try:
        with context.start(Program.KAT) as harness:
            for case in context.budget.ration(fresh_cases(context.kind), harness):
                done += 1
                context.checked_exchange(harness, case)
                yield Tested(exchanges=1)
    finally:
        context.log(f"Soak: {done:,} exchanges on fresh seeds, of {context.budget.runs:,}.")
    yield VectorReport(name="soak", ran=done)


def _applies(context: Context) -> bool:
    return context.budget.runs > 0 and not (context.own_randomness or context.sole_exchange)


ENTRY = RegistryEntry(Stage.KAT, _check, _applies, budgets.SOAK, only_if_passing=True)
