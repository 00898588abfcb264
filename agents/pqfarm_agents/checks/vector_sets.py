"""Runs a set of vectors: records from a `.rsp`, single calls from ACVP, and seeds."""

from collections import Counter as Tally
from collections.abc import Iterator
from contextlib import AbstractContextManager

from pqfarm.model.findings import FindingKind
from pqfarm.model.labels import Label, LabelValue
from pqfarm.model.operations import Buffer, Operation, OptionalCall
from pqfarm.model.results import Finding
from pqfarm.model.vectors import Record, SingleCall, VectorReport, VectorSet
from pqfarm_agents.build.optional_calls import build_with_optional_calls
from pqfarm_agents.build.programs import Program
from pqfarm_agents.checks import routes
from pqfarm_agents.checks.request_sizes import explained
from pqfarm_agents.session.budgets import Budget
from pqfarm_agents.session.cases import TIMED_MESSAGE_BYTES, record_case, seeded_case
from pqfarm_agents.session.client import Harness
from pqfarm_agents.session.context import Session
from pqfarm_agents.session.evidence import Evidence, Labelled
from pqfarm_agents.session.exchanges import describe_output, problem_in, run_exchange
from pqfarm_agents.session.messages import Generator, Output

_MOST_FINDINGS = 5
_NO_KEY_CHECKS = "it leaves the checks of keys to its caller"


def program_for(
    session: Session, vectors: VectorSet, *more: OptionalCall
) -> AbstractContextManager[Harness]:
    """A `kat` program with room for the set's messages, and the optional calls that it needs."""
    if not (vectors.records or vectors.calls):
        return session.start(Program.KAT)
    sizes = session.scheme.sizes
    lengths = [TIMED_MESSAGE_BYTES, *(len(record.message or b"") for record in vectors.records)]
    lengths += [routes.message_room(one, (sizes and sizes.signature) or 0) for one in vectors.calls]
    wanted = session.callable_of(set(more).union(*map(routes.functions_for, vectors.calls)))
    built = build_with_optional_calls(session.rebuild, session.tree, wanted, max(lengths))
    return session.start(Program.KAT, built)


def run_vector_set(
    session: Session, harness: Harness, vectors: VectorSet, cycles: int | None = None
) -> Iterator[Evidence]:
    """It goes on after a wrong answer. `cycles` is a budget for its records and calls."""
    digests: dict[str, dict[str, str]] = {}
    findings: list[Finding] = []
    for seed in dict.fromkeys(vectors.seeds):
        seeded = seeded_case(session.kind, bytes.fromhex(seed))
        expected = session.likely(seeded)
        exchange = run_exchange(harness, seeded, expected)
        digests[seed] = {
            one.name.lower(): out.digest.hex() for one, out in exchange.outputs.items()
        }
        if finding := problem_in(exchange, expected):
            findings.append(finding)
        else:
            session.require_accepted(exchange)
    cases: list[Record | SingleCall] = [*vectors.records, *vectors.calls]
    left_out: Tally[str] = Tally()
    tried = 0
    for case in cases if cycles is None else Budget(len(cases), cycles).ration(cases, harness):
        tried += 1
        if isinstance(case, Record):
            findings += _run_record(session, harness, case, explain=not findings)
            continue
        for outcome in _run_call(harness, case):
            if isinstance(outcome, str):
                left_out[outcome] += 1
            elif isinstance(outcome, Finding):
                findings.append(outcome)
            else:
                yield outcome
    report = VectorReport(
        name=vectors.name,
        ran=len(digests) + tried - left_out.total(),
        failed=len(findings),
        not_expressible=dict(left_out),
        past_budget=len(cases) - tried,
        digests=digests,
    )
    session.log(report.summary)
    yield report
    for finding in findings[:_MOST_FINDINGS]:
        yield finding.model_copy(update={"message": f"{vectors.name}: {finding.message}"})


def _run_record(session: Session, harness: Harness, record: Record, explain: bool) -> list[Finding]:
    case = record_case(session.scheme, record.count, record.seed, record.message)
    fields = record.answers | {"msg": record.message or b""}
    expected = {one: fields[one.field] for name in session.kind.operations for one in name.writes}
    exchange = run_exchange(harness, case, likely=expected)
    if (finding := problem_in(exchange, expected)) is None:
        return []
    if explain and not session.only_verifies and (oracle := session.oracles.giving(case, expected)):
        finding = explained(finding, exchange, harness, oracle)
    return [finding]


def _run_call(harness: Harness, call: SingleCall) -> list[Finding | Labelled | str]:
    """What is wrong, or else why the case cannot be expressed."""
    route = routes.route(call, harness.hello)
    if isinstance(route, str):
        return [route]
    if call.key_seed:  # The secret key stays in its buffer.
        harness.seed(Generator.SUPPLIED, call.key_seed)
        if returned := harness.call(Operation.KEYPAIR, given=call.label).reply.returned:
            message = f"In {call.label}, keypair returned {returned} on a valid seed, not 0."
            return [Finding(kind=FindingKind.WRONG_RETURN, message=message)]
    for buffer, value in route.inputs.items():
        harness.write(buffer, value)
    if call.operation is Operation.DECAPS and Buffer.CIPHERTEXT not in route.inputs:
        harness.write(Buffer.CIPHERTEXT, bytes(harness.hello.sizes.ciphertext or 0))
    harness.seed(Generator.SUPPLIED, call.randomness)
    reply = harness.call(route.function, given=call.label).reply
    where = f"In {call.label}, {route.function}"
    if call.valid and reply.returned != 0:
        message = f"{where} returned {reply.returned} on valid input, not 0."
        return [Finding(kind=FindingKind.WRONG_RETURN, message=message)]
    if not call.valid and call.operation is not Operation.VERIFY:
        if reply.returned == 0:
            return [Labelled(Label.KEY_CHECKS, LabelValue.ABSENT), _NO_KEY_CHECKS]
        return [Labelled(Label.KEY_CHECKS, LabelValue.PRESENT)]
    if not call.valid and reply.returned == 0:
        message = f"{where} accepted an invalid signature."
        return [Finding(kind=FindingKind.ACCEPTS_BAD_INPUT, message=message)]
    for buffer, right in route.outputs.items():
        if (output := reply.outputs[buffer]) != Output.of(right):
            how = describe_output(harness, buffer, output, right)
            name = "signature" if buffer is Buffer.SIGNED_MESSAGE else buffer.title
            message = f"{where} gave a wrong {name}: {how}."
            return [Finding(kind=FindingKind.WRONG_ANSWER, message=message)]
    return []
