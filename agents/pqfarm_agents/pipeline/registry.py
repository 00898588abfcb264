"""Every check and measurement, in the order in which they run. Each module has an `ENTRY`."""

from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module

from pqfarm.model.results import Finding, Stage
from pqfarm_agents.session.budgets import signed_by_oracle
from pqfarm_agents.session.context import Context, RegistryEntry
from pqfarm_agents.session.evidence import Evidence

MODULES = (
    "checks.round_trips",
    "checks.foreign_key",
    "checks.own_randomness",
    "checks.bad_input",
    "checks.every_byte",
    "checks.key_checks",
    "checks.two_keys",
    "checks.dirty_stack",
    "checks.block_boundaries",
    "checks.in_place",
    "checks.long_message",
    "checks.odd_addresses",
    "checks.seeded_functions",
    "checks.optional_functions",
    "checks.fitted_detached",
    "checks.sanitizers",
    "checks.constant_time",
    "checks.known_answers",
    "checks.by_exchange",
    "checks.added_sets",
    "checks.corner_cases",
    "checks.one_time_keys",
    "checks.verifier_soak",
    "checks.soak",
    "measurements.board_speed",
    "measurements.host_speed",
    "measurements.profiling",
    "measurements.comparison",
    "measurements.message_lengths",
    "measurements.function_speed",
    "measurements.stack",
    "measurements.footprint",
)
REGISTRY: list[RegistryEntry] = [import_module(f"pqfarm_agents.{name}").ENTRY for name in MODULES]
_SOAKS = [REGISTRY[MODULES.index(name)] for name in ("checks.verifier_soak", "checks.soak")]


def run_entries(stage: Stage, context: Context) -> Iterator[Evidence]:
    is_passing = True
    for entry in _SOAKS if context.spec.only_soak else REGISTRY:
        budget = entry.budgets.of(context.spec)
        if entry.budgets.signs and context.only_verifies:
            budget = replace(budget, runs=min(budget.runs, signed_by_oracle(context.spec)))
        given = replace(context, budget=budget)
        is_due = entry.stage is stage and (is_passing or not entry.only_if_passing)
        if is_due and entry.applies(given):
            for one in entry.run(given):
                is_passing &= not isinstance(one, Finding) or one.is_warning
                yield one
