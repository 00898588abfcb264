"""Runs a set of vectors: records from a `.rsp`, single calls from ACVP, and seeds."""

from collections import Counter as Tally
from collections.abc import Iterator
from contextlib import contextmanager

from pqfarm.model.findings import FindingKind
from pqfarm.model.operations import Buffer, Operation, OptionalCall
from pqfarm.model.results import Finding
from pqfarm.model.schemes import Kind
from pqfarm.model.vectors import Record, SingleCall, VectorSet
from pqfarm_agents.build.optional_calls import build_with_optional_calls
from pqfarm_agents.build.programs import Program
from pqfarm_agents.checks import key_checks, routes
from pqfarm_agents.checks.request_sizes import explained
from pqfarm_agents.checks.seeds import run_seeds
from pqfarm_agents.session.cases import TIMED_MESSAGE_BYTES, record_case
from pqfarm_agents.session.client import Harness
from pqfarm_agents.session.exchanges import Values, describe_difference, problem_in, run_exchange
from pqfarm_agents.session.messages import Generator, Output
from pqfarm_agents.session.plan import Allowance
from pqfarm_agents.session.trial import Trial

_MOST_FINDINGS = 5
_NO_KEY_CHECKS = "it leaves the checks of keys to its caller"


@contextmanager
def program_for(trial: Trial, vectors: VectorSet, *more: OptionalCall) -> Iterator[Harness]:
    """A `kat` program with room for the set's messages, and the optional calls that it needs."""
    if not (vectors.records or vectors.calls):
        with trial.start(Program.KAT) as harness:
            yield harness
        return
    sizes = trial.scheme.sizes
    lengths = [len(record.message or b"") for record in vectors.records]
    lengths += [routes.message_room(one, (sizes and sizes.signature) or 0) for one in vectors.calls]
    built = build_with_optional_calls(
        trial.scheme,
        trial.tree,
        trial.driver.target,
        trial.spec.options,
        trial.driver.sandbox,
        wanted=set(more).union(*map(routes.functions_for, vectors.calls)),
        max_message=max([TIMED_MESSAGE_BYTES, *lengths]),
    )
    with trial.start(Program.KAT, built) as harness:
        yield harness


def run_vector_set(
    trial: Trial, harness: Harness, vectors: VectorSet, cycles: int | None = None
) -> list[Finding]:
    """Adds its report to the trial's. `cycles` is a budget for its records and calls."""
    report, findings = run_seeds(trial, harness, vectors.name, vectors.seeds)
    cases: list[Record | SingleCall] = [*vectors.records, *vectors.calls]
    left_out: Tally[str] = Tally()
    tried = 0
    for case in Allowance(len(cases), cycles).ration(cases, harness) if cycles else cases:
        tried += 1
        if isinstance(case, Record):
            findings += _run_record(trial, harness, case, explain=not findings)
        elif isinstance(outcome := _run_call(trial, harness, case), str):
            left_out[outcome] += 1
        elif outcome:
            findings.append(outcome)
    counts = {
        "ran": report.ran + tried - left_out.total(),
        "failed": len(findings),
        "not_expressible": dict(left_out),
        "past_budget": len(cases) - tried,
    }
    trial.vector_reports.append(report.model_copy(update=counts))
    trial.log(trial.vector_reports[-1].summary)
    return [
        finding.model_copy(update={"message": f"{vectors.name}: {finding.message}"})
        for finding in findings[:_MOST_FINDINGS]
    ]


def _run_record(trial: Trial, harness: Harness, record: Record, explain: bool) -> list[Finding]:
    case = record_case(trial.scheme, record.count, record.seed, record.message)
    expected = _by_buffer(trial.scheme.kind, record)
    exchange = run_exchange(harness, case, likely=expected)
    if (finding := problem_in(exchange, expected)) is None:
        return []
    if explain and (oracle := trial.oracle_that_gives(case, expected)):
        finding = explained(finding, exchange, harness, oracle)
    return [finding]


def _by_buffer(kind: Kind, record: Record) -> Values:
    fields = record.answers | {"msg": record.message or b""}
    return {buffer: fields[buffer.field] for one in kind.operations for buffer in one.writes}


def _run_call(trial: Trial, harness: Harness, call: SingleCall) -> Finding | str | None:
    """What is wrong, or else why the case cannot be expressed."""
    route = routes.route(call, harness.hello)
    if isinstance(route, str):
        return route
    if call.key_seed:  # The secret key stays in its buffer.
        harness.seed(Generator.SUPPLIED, call.key_seed)
        if returned := harness.call(Operation.KEYPAIR, given=call.label).reply.returned:
            message = f"In {call.label}, keypair returned {returned} on a valid seed, not 0."
            return Finding(kind=FindingKind.WRONG_RETURN, message=message)
    for buffer, value in route.inputs.items():
        harness.write(buffer, value)
    if call.operation is Operation.DECAPS and Buffer.CIPHERTEXT not in route.inputs:
        harness.write(Buffer.CIPHERTEXT, bytes(harness.hello.sizes.ciphertext or 0))
    harness.seed(Generator.SUPPLIED, call.randomness)
    reply = harness.call(route.function, given=call.label).reply
    where = f"In {call.label}, {route.function}"
    if call.valid and reply.returned != 0:
        message = f"{where} returned {reply.returned} on valid input, not 0."
        return Finding(kind=FindingKind.WRONG_RETURN, message=message)
    if not call.valid and call.operation is not Operation.VERIFY:
        if reply.returned == 0:
            trial.labels[key_checks.LABEL] = "absent"
            return _NO_KEY_CHECKS
        trial.labels.setdefault(key_checks.LABEL, "present")
    elif not call.valid and reply.returned == 0:
        return Finding(
            kind=FindingKind.ACCEPTS_BAD_INPUT, message=f"{where} accepted an invalid signature."
        )
    for buffer, right in route.outputs.items():
        if (output := reply.outputs[buffer]) != Output.of(right):
            how = (
                describe_difference(harness.read(buffer, output), right)
                if output.length == len(right)
                else f"it has {output.length:,} bytes, and should have {len(right):,}"
            )
            name = "signature" if buffer is Buffer.SIGNED_MESSAGE else buffer.title
            return Finding(
                kind=FindingKind.WRONG_ANSWER, message=f"{where} gave a wrong {name}: {how}."
            )
    return None
