"""Labels an implementation by whether its binary's timing can depend on secrets."""

from itertools import islice

from pqfarm.model.recipes import Language
from pqfarm.model.results import Finding, Source
from pqfarm.model.schemes import Kind
from pqfarm_agents.checks.allowances import checks_for
from pqfarm_agents.checks.probes import probes
from pqfarm_agents.checks.secrets import trace_on_virtual_board
from pqfarm_agents.checks.valgrind_secrets import trace_under_valgrind
from pqfarm_agents.session.exchanges import Exchange
from pqfarm_agents.session.trial import Trial

LABEL = "constant-time"


def check_constant_time(trial: Trial, honest: Exchange, cycles: int) -> list[Finding]:
    """`cycles` is what one exchange cost."""
    trial.labels[LABEL] = "not-checked"
    scheme = trial.scheme
    budget = checks_for(trial.spec.options.effort, scheme.kind).traced_cycles
    if scheme.secrecy is None or cycles >= budget or trial.build.language is not Language.C:
        return []
    # A rejected ciphertext may take a path of its own. Verification has no secrets.
    bad = islice(probes(trial, None, honest), 1 if scheme.kind is Kind.KEM else 0)
    on_host = trial.driver.target.source is Source.HOST
    tracer = trace_under_valgrind if on_host else trace_on_virtual_board
    trace = tracer(trial, scheme.secrecy, honest, bad)
    if trace is None:
        return []
    trial.labels[LABEL] = trace.label(scheme.secrecy)
    return trace.findings()
