"""On bad input, decapsulation and verification must do exactly what the reference does."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from pqfarm.model.findings import FindingKind, Severity
from pqfarm.model.operations import Buffer, Operation
from pqfarm.model.results import Effort, Finding, Source
from pqfarm_agents.checks.allowances import checks_for
from pqfarm_agents.checks.probes import REGION_BYTES, Probe, other_case, probes
from pqfarm_agents.checks.violations import violations
from pqfarm_agents.session.client import Harness
from pqfarm_agents.session.exchanges import Exchange
from pqfarm_agents.session.messages import CallReply, Output
from pqfarm_agents.session.oracle import Response
from pqfarm_agents.session.trial import Trial
from pqfarm_agents.system.outcomes import Failed

_ACCEPTS = FindingKind.ACCEPTS_BAD_INPUT
_WRONG_REJECTION = FindingKind.WRONG_REJECTION
_OVERTIME = 5


def check_bad_input(trial: Trial, harness: Harness, honest: Exchange) -> list[Finding]:
    return _judge(trial, harness, honest, _within_budget(trial, harness, honest))


def require_rejection(trial: Trial, harness: Harness, honest: Exchange) -> None:
    """In the timed program too, where code could skip its checks on seeing fresh memory."""
    if trial.oracle and not trial.own_randomness:
        first = islice(probes(trial, harness, honest), 1)
        if findings := _judge(trial, harness, honest, first):
            raise Failed(*findings)


def _judge(
    trial: Trial, harness: Harness, honest: Exchange, tried: Iterable[Probe]
) -> list[Finding]:
    operation = trial.scheme.kind.operations[-1]
    failed: dict[tuple[str, str], list[tuple[Probe, Finding]]] = defaultdict(list)
    rejects_rightly = False
    for probe in tried:
        harness.load(probe.values)
        reply = harness.call(operation, given=probe.description).reply
        if spoilt := violations(operation, reply, given=probe.description):
            return spoilt
        expected = trial.oracle.respond(operation, probe.values) if trial.oracle else None
        if expected is None:
            finding = _judge_alone(operation, probe, reply, honest)
        elif operation is Operation.VERIFY:
            finding = _judge_verify(probe, reply, expected)
        else:
            finding = _judge_decaps(trial, probe, reply, expected, honest)
        if finding:
            family = probe.family if finding.kind == _ACCEPTS else ""
            failed[finding.kind, family].append((probe, finding))
        elif probe.family == "other key":
            rejects_rightly = True
    findings = [_summary(group) for group in failed.values()]
    if any(finding.kind == _ACCEPTS for finding in findings):  # Which is then the cause.
        return [finding for finding in findings if finding.kind != _WRONG_REJECTION]
    return [_blaming_comparison(one) for one in findings] if rejects_rightly else findings


def _blaming_comparison(finding: Finding) -> Finding:
    """Where the secret is hashed with the ciphertext, acceptance does not give the sender's."""
    if finding.kind != _WRONG_REJECTION:
        return finding
    hint = "It is right for a wholly different ciphertext, so look at how ciphertexts are compared."
    return finding.model_copy(update={"message": f"{finding.message} {hint}"})


def check_foreign_key(trial: Trial, harness: Harness) -> list[Finding]:
    """Encapsulation or signing, with a key that the implementation has not just made."""
    if (oracle := trial.oracle) is None:
        return []
    operation, case = trial.scheme.kind.operations[1], other_case(trial.scheme.kind)
    keys = oracle.answers(case)
    inputs = {Buffer.PUBLIC_KEY: keys[Buffer.PUBLIC_KEY]}
    if case.message is not None:
        inputs = {Buffer.SECRET_KEY: keys[Buffer.SECRET_KEY], Buffer.MESSAGE: case.message}
    given = "a key that it had not just made"
    harness.load(inputs)
    harness.seed(case.generator, case.seed)
    reply = harness.call(operation, given=given).reply
    expected = oracle.respond(operation, inputs, case)
    if reply.returned == 0 and reply.outputs == expected.digests:
        return []
    return [Finding(kind=FindingKind.WRONG_ANSWER, message=f"{operation} is wrong, given {given}.")]


def _within_budget(trial: Trial, harness: Harness, honest: Exchange) -> Iterator[Probe]:
    """A host may go on past its budget to alter every region once, where a board samples."""
    effort, on_host = trial.spec.options.effort, trial.driver.target.source is Source.HOST
    allowance = checks_for(effort, trial.scheme.kind).bad_input
    overtime = _OVERTIME if on_host and effort is Effort.STANDARD else 1
    sent = honest.values.get(Buffer.CIPHERTEXT) or honest.values.get(Buffer.SIGNED_MESSAGE, b"")
    regions = len(range(0, len(sent), REGION_BYTES))
    calls, altered, limit = 0, set[int](), harness.spent_cycles() + allowance.cycles
    longest = replace(allowance, cycles=overtime * allowance.cycles)
    for probe in longest.ration(probes(trial, harness, honest), harness):
        yield probe
        calls += 1
        if probe.offset is not None:
            altered.add(probe.offset // REGION_BYTES)
        if len(altered) == regions and harness.spent_cycles() > limit:
            break
    trial.log(f"Calls on bad input: {calls:,}. Regions altered: {len(altered):,} of {regions:,}.")


def _judge_alone(
    operation: Operation, probe: Probe, reply: CallReply, honest: Exchange
) -> Finding | None:
    (output,) = operation.writes
    if probe.family == "honest":
        message = f"{operation} returned {reply.returned}, given {probe.description}."
        return Finding(kind=FindingKind.WRONG_RETURN, message=message) if reply.returned else None
    same_answer = reply.outputs[output] == honest.outputs[output]
    if reply.returned != 0 or not (same_answer or operation is Operation.VERIFY):
        return None
    return Finding(
        kind=_ACCEPTS,
        message=f"{operation} accepted {probe.description}.",
        severity=Severity.PROBLEM if probe.certainly_invalid else Severity.WARNING,
    )


def _judge_verify(probe: Probe, reply: CallReply, expected: Response) -> Finding | None:
    if expected.returned != 0:
        message = f"verify accepted {probe.description}."
        return None if reply.returned else Finding(kind=_ACCEPTS, message=message)
    if reply.returned == 0 and reply.outputs == expected.digests:
        return None
    message = f"verify did not open {probe.description}, which the reference does."
    return Finding(kind=FindingKind.WRONG_ANSWER, message=message)


def _judge_decaps(
    trial: Trial, probe: Probe, reply: CallReply, expected: Response, honest: Exchange
) -> Finding | None:
    secret = reply.outputs[Buffer.DECAPSULATED_SECRET]
    right = expected.outputs[Buffer.DECAPSULATED_SECRET]
    is_honest = probe.family == "honest"
    permitted = (0,) if is_honest else (*trial.scheme.rejection_returns, expected.returned)
    if reply.returned not in permitted:
        message = (
            f"decaps returned {reply.returned}, given {probe.description}; {trial.scheme.id} "
            f"permits only {' or '.join(map(str, dict.fromkeys(permitted)))}."
        )
        return Finding(kind=FindingKind.WRONG_RETURN, message=message)
    refused_outright = expected.returned != 0 and not any(right)
    if secret == Output.of(right) or (refused_outright and reply.returned != 0):
        return None
    if is_honest:
        return Finding(
            kind=FindingKind.WRONG_ANSWER, message=f"decaps is wrong, given {probe.description}."
        )
    if secret == honest.outputs[Buffer.SHARED_SECRET]:
        message = f"decaps accepted {probe.description}: it gave the sender's shared secret."
        return Finding(kind=_ACCEPTS, message=message)
    message = (
        f"decaps did not give the implicit-rejection value, {right.hex().upper()}, "
        f"for {probe.description}."
    )
    return Finding(kind=_WRONG_REJECTION, message=message)


def _summary(group: list[tuple[Probe, Finding]]) -> Finding:
    gravest = min((finding for _, finding in group), key=lambda one: one.is_warning)
    if len(group) == 1:
        return gravest
    more = f" So too for {len(group) - 1:,} more such input{'s' if len(group) > 2 else ''}."
    offsets = [probe.offset for probe, _ in group if probe.offset is not None]
    if len(offsets) == len(group):
        more += f" The flips lie from byte {min(offsets):,} to byte {max(offsets):,}."
    return gravest.model_copy(update={"message": gravest.message + more})
