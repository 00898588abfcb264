"""Labels an implementation by whether its binary's timing can depend on secrets."""

from collections.abc import Iterator
from itertools import islice

from pqfarm.model.labels import Label, LabelValue
from pqfarm.model.recipes import Language
from pqfarm.model.results import Source, Stage
from pqfarm.model.schemes import Kind
from pqfarm_agents.checks.simulator_secrets import trace_on_virtual_board
from pqfarm_agents.checks.valgrind_secrets import trace_under_valgrind
from pqfarm_agents.session import budgets
from pqfarm_agents.session.bad_cases import bad_cases
from pqfarm_agents.session.context import Context, RegistryEntry
from pqfarm_agents.session.evidence import Evidence, Labelled


def _check(context: Context) -> Iterator[Evidence]:
    yield Labelled(Label.CONSTANT_TIME, LabelValue.NOT_CHECKED)
    secrecy, is_c = context.scheme.secrecy, context.build.language is Language.C
    is_affordable = context.first_cycles < context.budget.cycles
    if secrecy is None or context.own_randomness or not (is_c and is_affordable):
        return
    # A rejected ciphertext may take a path of its own. Verification has no secrets.
    bad = islice(bad_cases(context, context.first), 1 if context.kind is Kind.KEM else 0)
    on_host = context.target.source is Source.HOST
    if trace := (trace_under_valgrind if on_host else trace_on_virtual_board)(
        context, secrecy, bad
    ):
        yield Labelled(Label.CONSTANT_TIME, trace.label(secrecy))
        yield from trace.findings()


ENTRY = RegistryEntry(Stage.TEST, _check, lambda c: c.first_is_right, budgets.CONSTANT_TIME)
