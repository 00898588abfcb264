"""AddressSanitizer and UndefinedBehaviorSanitizer, on a host build of portable C."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

from pqfarm.catalogue.targets import Target, host_target
from pqfarm.model.findings import FindingKind
from pqfarm.model.jobs import JobOptions
from pqfarm.model.recipes import Language
from pqfarm.model.results import Finding
from pqfarm_agents.build.adaptation import Adaptation
from pqfarm_agents.build.builder import build
from pqfarm_agents.build.c.library import Library
from pqfarm_agents.build.programs import Program
from pqfarm_agents.checks.allowances import checks_for
from pqfarm_agents.checks.probes import probes
from pqfarm_agents.checks.sanitizer_reports import GUARD_BYTES, read_findings
from pqfarm_agents.session.cases import record_cases, varied_cases
from pqfarm_agents.session.exchanges import Exchange
from pqfarm_agents.session.inspection import PROGRAM, Places, inspect
from pqfarm_agents.session.scripts import script
from pqfarm_agents.session.trial import Trial
from pqfarm_agents.system.outcomes import Failed, Skipped

LABEL = "sanitizers"

_MOST_EXCHANGES = 8
_PROBES_AN_EXCHANGE = 4
_LEAST_PROBES = 16
_CRASHES = (FindingKind.FAULT, FindingKind.HARNESS_BROKEN, FindingKind.STRAY_WRITE)
_ADAPTATION = Adaptation(
    programs=(Program.KAT,),
    main="inspectors/sanitize.c",
    # Reports need only lines. Following variables through unrolled code can take gcc a minute.
    flags=("-O1", "-fsanitize=undefined", "-fno-common", "-fno-var-tracking"),
    binding_flags=(f"-DPQFARM_GUARD={GUARD_BYTES}",),
    link_flags=("-fsanitize=undefined",),
)
_COMMAND = (
    "env",
    # At 2, the harness's own handler does not take the signal from it.
    "ASAN_OPTIONS=handle_segv=2:detect_leaks=0:symbolize=0:allocator_may_return_null=1",
    "UBSAN_OPTIONS=print_stacktrace=1:symbolize=0",
    PROGRAM,
)


def check_sanitized(trial: Trial, honest: Exchange, cycles: int) -> list[Finding]:
    """`cycles` is what one exchange cost."""
    trial.labels[LABEL] = "not-checked"
    budget = checks_for(trial.spec.options.effort, trial.scheme.kind).sanitized_cycles
    exchanges = min(_MOST_EXCHANGES, budget // max(1, cycles))
    if not exchanges or trial.build.language is not Language.C:
        return []
    library = Library.of(trial.scheme, trial.tree, trial.driver.target, trial.spec.options)
    if library.target.firmware and library.has_assembly and not library.recipe.on:
        return _not_checked(trial, "it has assembly for the board")
    sandbox = trial.driver.sandbox
    try:
        built = build(trial.scheme, trial.tree, _host(), JobOptions(), sandbox, _ADAPTATION)
    except (Failed, Skipped):
        return _not_checked(trial, "it does not build for this host")
    elf = built.image(Program.KAT).elf
    cases = [honest.case, *islice(varied_cases(trial.scheme.kind), exchanges - 1)]
    bad = islice(probes(trial, None, honest), max(_LEAST_PROBES, exchanges * _PROBES_AN_EXCHANGE))
    inspection = inspect(elf, _COMMAND, script(trial.scheme.kind, cases, bad), sandbox)
    findings = read_findings(inspection.report, Places(elf, sandbox))
    if not findings and not inspection.finished:
        return _not_checked(trial, f"the host build stopped. {inspection.report[:2_000]}")
    trial.labels[LABEL] = "findings" if findings else "clean"
    return findings


@contextmanager
def explaining_crashes(trial: Trial) -> Iterator[None]:
    """A program that overruns an array often stops far from the overrun."""
    try:
        yield
    except Failed as failed:
        crash, (_, case) = failed.findings[0], next(record_cases(trial.scheme))
        if crash.kind in _CRASHES and (values := trial.expected(case)):
            budget = checks_for(trial.spec.options.effort, trial.scheme.kind).sanitized_cycles
            found = check_sanitized(trial, Exchange(case, {}, values), cycles=budget)
            elsewhere = (one for one in found if (one.file, one.line) != (crash.file, crash.line))
            failed.findings += tuple(elsewhere)
        raise


def _host() -> Target:
    """The symmetric library is instrumented too, as it writes into its caller's arrays."""
    host = host_target()
    flags = (*host.toolchain.flags, "-fsanitize=address")
    return host.model_copy(update={"toolchain": host.toolchain.model_copy(update={"flags": flags})})


def _not_checked(trial: Trial, reason: str) -> list[Finding]:
    trial.log(f"Not checked under the sanitizers: {reason.strip().rstrip('.')}.")
    return []
