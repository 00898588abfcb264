"""AddressSanitizer and UndefinedBehaviorSanitizer, on a host build of portable C."""

from collections.abc import Iterator
from itertools import islice

from pqfarm.catalogue.targets import Target, host_target
from pqfarm.model.findings import FindingKind
from pqfarm.model.jobs import JobOptions
from pqfarm.model.labels import Label, LabelValue
from pqfarm.model.recipes import Language
from pqfarm.model.results import Finding, Stage
from pqfarm_agents.build.adaptation import Adaptation
from pqfarm_agents.build.builder import build
from pqfarm_agents.build.c.library import Library
from pqfarm_agents.build.programs import Program
from pqfarm_agents.checks.sanitizer_reports import GUARD_BYTES, read_findings
from pqfarm_agents.session import budgets
from pqfarm_agents.session.bad_cases import bad_cases
from pqfarm_agents.session.cases import record_cases, varied_cases
from pqfarm_agents.session.context import Context, RegistryEntry, Session
from pqfarm_agents.session.evidence import Evidence, Labelled
from pqfarm_agents.session.exchanges import Exchange
from pqfarm_agents.session.inspection import PROGRAM, Places, inspect
from pqfarm_agents.system.outcomes import Failed, Skipped

_BAD_CASES_AN_EXCHANGE = 4
_LEAST_BAD_CASES = 16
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


def _check(context: Context) -> Iterator[Evidence]:
    affordable = context.budget.cycles // max(1, context.first_cycles)
    honest = context.first
    if not context.first_is_right and (values := context.expected(honest.case)):
        honest = Exchange(honest.case, {}, values)  # No signature can be crafted with a wrong key.
    return _sanitized(context, honest, min(context.budget.runs, affordable))


def _sanitized(session: Session, honest: Exchange, exchanges: int) -> Iterator[Evidence]:
    yield Labelled(Label.SANITIZERS, LabelValue.NOT_CHECKED)
    if not exchanges or session.build.language is not Language.C:
        return None
    library = Library.of(session.scheme, session.tree, session.target, session.spec.options)
    if library.target.firmware and library.has_assembly and not library.recipe.on:
        return _log_not_checked(session, "it has assembly for the board")
    sandbox = session.driver.sandbox
    try:
        options = JobOptions(only=session.build.only)
        built = build(session.scheme, session.tree, _host(), options, sandbox, _ADAPTATION)
    except (Failed, Skipped):
        return _log_not_checked(session, "it does not build for this host")
    elf = built.image(Program.KAT).elf
    cases = [honest.case, *islice(varied_cases(session.kind), exchanges - 1)]
    most = max(_LEAST_BAD_CASES, exchanges * _BAD_CASES_AN_EXCHANGE)
    bad = (one.values for one in islice(bad_cases(session, honest), most))
    finished, report = inspect(elf, _COMMAND, session.script(cases, bad), sandbox)
    findings = read_findings(report, Places(elf, sandbox))
    if not findings and not finished:
        return _log_not_checked(session, f"the host build stopped. {report[:2_000]}")
    yield Labelled(Label.SANITIZERS, LabelValue.FINDINGS if findings else LabelValue.CLEAN)
    yield from findings


def explain_crash(session: Session, crash: Finding) -> Iterator[Evidence]:
    """A program that overruns an array often stops far from the overrun."""
    _, case = next(record_cases(session.scheme))
    if crash.kind in _CRASHES and (values := session.expected(case)):
        exchanges = min(1, budgets.SANITIZERS.of(session.spec).runs)
        for one in _sanitized(session, Exchange(case, {}, values), exchanges):
            if not isinstance(one, Finding) or (one.file, one.line) != (crash.file, crash.line):
                yield one


def _host() -> Target:
    """The symmetric library is instrumented too, as it writes into its caller's arrays."""
    host = host_target()
    flags = (*host.toolchain.flags, "-fsanitize=address")
    return host.model_copy(update={"toolchain": host.toolchain.model_copy(update={"flags": flags})})


def _log_not_checked(session: Session, reason: str) -> None:
    session.log(f"Not checked under the sanitizers: {reason.strip().rstrip('.')}.")


ENTRY = RegistryEntry(Stage.TEST, _check, lambda c: not c.own_randomness, budgets.SANITIZERS)
