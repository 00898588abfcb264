"""NIST's known-answer records, against the oracle and the published digests."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Literal

from pqfarm.model import kat_records
from pqfarm.model.findings import FindingKind
from pqfarm.model.results import KatCoverage, Stage, Tested
from pqfarm_agents.build.programs import Program
from pqfarm_agents.checks.request_sizes import explained
from pqfarm_agents.session import budgets
from pqfarm_agents.session.cases import record_cases
from pqfarm_agents.session.context import Context, RegistryEntry
from pqfarm_agents.session.exchanges import problem_in, require_right, run_exchange, wrong_answer
from pqfarm_agents.session.oracle import as_record
from pqfarm_agents.system.outcomes import Failed, failure


def _check(context: Context) -> Iterator[KatCoverage | Tested]:
    records: list[str] = []
    for record in _records(context):
        if records:  # Record 0 was counted as the job's first exchange.
            yield Tested(exchanges=1)
        records.append(record)
    coverage = _published_records(context, records)
    # It may be right here, and wrong in `test`, where the buffers held a pattern.
    if mismatch := wrong_answer(context.first, context.expected(context.first.case)):
        raise Failed(mismatch)
    yield coverage


def _published_records(context: Context, records: Sequence[str]) -> KatCoverage:
    first, whole = kat_records.digest(records[:1]), kat_records.digest(records)
    matched: Literal["all", "first", "none"] = "none"
    # No digest covers signatures that the oracle made with no secret key.
    published = None if context.oracle and context.oracle.fits_keys else context.variant
    if published:
        _require_digest(context, "record 0", first, published.first)
        matched = "first"
        if published.all and len(records) == published.records:
            _require_digest(context, f"all {len(records)} records", whole, published.all)
            matched = "all"
    _require_own_answers(context, records)
    variant = published.variant if published else None
    context.log(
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


def _records(context: Context) -> Iterator[str]:
    cases = record_cases(context.scheme)
    if context.sole_exchange:
        request, case = next(cases)
        require_right(context.sole_exchange, context.expected(case))
        yield as_record(request, context.sole_exchange.values)
        return
    if context.variant:
        cases = islice(cases, context.variant.records)
    with context.start(Program.KAT) as harness:
        for request, case in context.budget.ration(cases, harness):
            expected = context.expected(case)
            exchange = run_exchange(harness, case, likely=expected or {})
            if finding := problem_in(exchange, expected):
                oracle = None if context.only_verifies else context.oracle
                raise Failed(explained(finding, exchange, harness, oracle) if oracle else finding)
            context.require_accepted(exchange)
            yield as_record(request, exchange.values)


def _require_digest(context: Context, what: str, digest: str, published: str) -> None:
    if digest == published:
        return
    if context.oracle:  # Which has just agreed with every record.
        raise context.oracles.fault(f"misses the digest of {what}.")
    message = f"The SHA-256 of {what} is {digest}; the published one is {published}."
    raise failure(FindingKind.WRONG_ANSWER, message)


def _require_own_answers(context: Context, records: Sequence[str]) -> None:
    """They can fail an implementation but never verify it, since its author supplied them."""
    if (expected := context.build.expected) is None or context.only_verifies:
        return
    if expected.generator not in (None, context.scheme.kat_generator):
        context.log(f"{expected.source} is not used: its seeds come from {expected.generator}.")
        return
    pairs = list(zip(records, expected.records, strict=False))
    for count, (record, wanted) in enumerate(pairs):
        if (digest := kat_records.digest([record])) != wanted:
            doubt = " The reference agrees with the code." if context.oracle else ""
            how = f"its SHA-256 is {digest}, and that file's is {wanted}"
            message = f"Record {count} differs from its own {expected.source}: {how}.{doubt}"
            raise failure(FindingKind.WRONG_ANSWER, message)
    context.log(f"Records that match its own {expected.source}: {len(pairs)}.")


ENTRY = RegistryEntry(Stage.KAT, _check, lambda c: not c.own_randomness, budgets.KNOWN_ANSWERS)
