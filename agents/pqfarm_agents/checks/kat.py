"""NIST's known-answer records, against the oracle and the published digests; then more vectors."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from pqfarm.model import kat_records
from pqfarm.model.errors import FarmError
from pqfarm.model.findings import FindingKind
from pqfarm.model.results import Finding, KatCoverage
from pqfarm.model.vectors import VectorSet
from pqfarm_agents.build.programs import Program
from pqfarm_agents.checks.added_sets import run_added_set
from pqfarm_agents.checks.own_answers import require_own_answers
from pqfarm_agents.checks.request_sizes import explained
from pqfarm_agents.checks.seeds import soak
from pqfarm_agents.session.cases import record_cases
from pqfarm_agents.session.exchanges import problem_in, require_right, run_exchange
from pqfarm_agents.session.oracle import as_record
from pqfarm_agents.session.trial import Trial
from pqfarm_agents.system.outcomes import Failed, failure


def run_kat(trial: Trial) -> KatCoverage:
    coverage = _published_records(trial)
    if trial.first_mismatch:  # It was right here, and wrong where the buffers held a pattern.
        raise Failed(trial.first_mismatch)
    return coverage


def run_more_vectors(trial: Trial) -> list[Finding]:
    """The job's own seeds and sets, and then the soak."""
    seeds = trial.spec.options.seeds
    replayed = [VectorSet(name="replayed seeds", seeds=seeds)] if seeds else []
    findings: list[Finding] = []
    for vectors in (*replayed, *trial.spec.vector_sets):
        findings += run_added_set(trial, vectors)
    if not trial.sole_exchange and all(one.is_warning for one in findings):
        soak(trial)
    return findings


def _published_records(trial: Trial) -> KatCoverage:
    records = list(_records(trial))
    first, whole = kat_records.digest(records[:1]), kat_records.digest(records)
    matched: Literal["all", "first", "none"] = "none"
    if published := trial.variant:
        _require_digest(trial, "record 0", first, published.first)
        matched = "first"
        if published.all and len(records) == published.records:
            _require_digest(trial, f"all {len(records)} records", whole, published.all)
            matched = "all"
    require_own_answers(trial, records)
    variant = published.variant if published else None
    trial.log(
        f"Records: {len(records)}. Published digests matched: {matched}"
        f"{f' ({variant})' if variant else ''}.\n"
        f"SHA-256 of the first: {first}\nSHA-256 of all: {whole}"
    )
    return KatCoverage(
        records=len(records),
        sha256_first=first,
        sha256_all=whole,
        published=matched,
        variant=variant,
    )


def _records(trial: Trial) -> Iterator[str]:
    cases = record_cases(trial.scheme)
    if trial.sole_exchange:
        request, case = next(cases)
        require_right(trial.sole_exchange, trial.expected(case))
        yield as_record(request, trial.sole_exchange.values)
        return
    allowance = trial.plan.kat
    if trial.variant:
        allowance = replace(allowance, exchanges=min(allowance.exchanges, trial.variant.records))
    with trial.start(Program.KAT) as harness:
        for request, case in allowance.ration(cases, harness):
            expected = trial.expected(case)
            exchange = run_exchange(harness, case, likely=expected or {})
            if finding := problem_in(exchange, expected):
                oracle = trial.oracle
                raise Failed(explained(finding, exchange, harness, oracle) if oracle else finding)
            yield as_record(request, exchange.values)


def _require_digest(trial: Trial, what: str, digest: str, published: str) -> None:
    if digest == published:
        return
    if trial.oracle:  # Which has just agreed with every record.
        raise FarmError(f"The reference of {trial.scheme.id} misses the digest of {what}.")
    message = f"The SHA-256 of {what} is {digest}; the published one is {published}."
    raise failure(FindingKind.WRONG_ANSWER, message)
