"""Round trips, bad input, writes where none belong, and the tools that watch a host build."""

from dataclasses import replace

from pqfarm.model import kat_records
from pqfarm.model.findings import FindingKind
from pqfarm.model.labels import Label, LabelValue
from pqfarm.model.results import Finding, Source
from pqfarm.model.schemes import Scheme, Sizes
from pqfarm_agents.checks.bad_input import check_bad_input, check_foreign_key
from pqfarm_agents.checks.by_exchange import try_bad_input
from pqfarm_agents.checks.constant_time import check_constant_time
from pqfarm_agents.checks.key_checks import label_key_checks
from pqfarm_agents.checks.sanitizers import check_sanitized, explaining_crashes
from pqfarm_agents.checks.violations import violations
from pqfarm_agents.session.cases import record_cases, varied_cases
from pqfarm_agents.session.client import Harness
from pqfarm_agents.session.exchanges import Exchange, Values, problem_in, run_exchange, wrong_answer
from pqfarm_agents.session.oracle import as_record
from pqfarm_agents.session.trial import Trial
from pqfarm_agents.system.outcomes import failure

_SIZE_MACROS = {
    "public_key": "CRYPTO_PUBLICKEYBYTES",
    "secret_key": "CRYPTO_SECRETKEYBYTES",
    "ciphertext": "CRYPTO_CIPHERTEXTBYTES",
    "shared_secret": "CRYPTO_BYTES",
}


def run_test(trial: Trial, harness: Harness) -> list[Finding]:
    """Its findings do not end the job, since `kat` may say more exactly what is wrong."""
    check_sizes(trial.scheme, harness.hello.sizes, any_secret_key=trial.own_randomness)
    if trial.own_randomness:
        trial.labels[Label.CONSTANT_TIME] = LabelValue.NOT_CHECKED
        return try_bad_input(trial, harness)
    with explaining_crashes(trial):
        return _run_checks(trial, harness)


def _run_checks(trial: Trial, harness: Harness) -> list[Finding]:
    before = harness.spent_cycles()
    first = _first_record(trial, harness)
    cycles = harness.spent_cycles() - before
    findings = _problems(first)
    if expected := trial.expected(first.case):
        trial.first_mismatch = wrong_answer(first, expected)
    if findings or trial.first_mismatch:
        trial.log("Record 0 is wrong, so there is nothing to learn from bad input.")
        return findings + check_sanitized(trial, first, cycles)
    if cycles < trial.plan.test.cycles:
        findings = _round_trips(trial, harness) or check_foreign_key(trial, harness)
    findings += check_bad_input(trial, harness, first)
    label_key_checks(trial, harness, first)
    findings += check_sanitized(trial, first, cycles)
    return findings + check_constant_time(trial, first, cycles)


def _round_trips(trial: Trial, harness: Harness) -> list[Finding]:
    rest = replace(trial.plan.test, exchanges=trial.plan.test.exchanges - 1)
    done = 1
    for case in rest.ration(varied_cases(trial.scheme.kind), harness):
        done += 1
        expected = trial.expected(case)
        if problems := _problems(run_exchange(harness, case, expected), expected):
            return problems
    trial.log(f"Round trips: {done}.")
    return []


def _first_record(trial: Trial, harness: Harness) -> Exchange:
    """It shows which published answers apply, and whether there is time for more exchanges."""
    request, case = next(record_cases(trial.scheme))
    published = trial.scheme.known_answers
    trial.variant = next(iter(published), None)
    # On a virtual board it may turn out to be the only one that there is time to measure.
    measured = trial.driver.target.source is Source.MODEL
    exchange = run_exchange(harness, case, trial.expected(case) or {}, measured=measured)
    digest = kat_records.digest([as_record(request, exchange.values)])
    trial.variant = next((one for one in published if one.first == digest), trial.variant)
    if exchange.counted_cycles > trial.plan.speed.cycles:
        trial.sole_exchange = exchange
        trial.log(f"One exchange takes {exchange.counted_cycles:,} cycles: it serves every stage.")
    return exchange


def check_sizes(scheme: Scheme, sizes: Sizes, any_secret_key: bool = False) -> None:
    if scheme.sizes is None:
        return
    for name, macro in _SIZE_MACROS.items():
        declared, wanted = getattr(sizes, name), getattr(scheme.sizes, name)
        if declared != wanted and not (any_secret_key and name == "secret_key"):
            message = f"api.h sets {macro} to {declared}, but for {scheme.id} it is {wanted}."
            raise failure(FindingKind.WRONG_SIZE, message)


def _problems(exchange: Exchange, expected: Values | None = None) -> list[Finding]:
    spoilt = [one for name, call in exchange.calls.items() for one in violations(name, call.reply)]
    problem = problem_in(exchange, expected)
    return [*spoilt, *([problem] if problem else [])]
