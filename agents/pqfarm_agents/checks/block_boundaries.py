"""Signs and opens messages that end just before, at and just after the end of a hash's block."""

import hashlib
from dataclasses import replace

from pqfarm.model.findings import FindingKind
from pqfarm.model.operations import Buffer, Operation
from pqfarm.model.results import Effort, Finding, Stage, Tested
from pqfarm.model.schemes import Kind
from pqfarm_agents.build.programs import Program
from pqfarm_agents.session import budgets
from pqfarm_agents.session.cases import Case, fixed_cases
from pqfarm_agents.session.client import Harness
from pqfarm_agents.session.context import Context, RegistryEntry
from pqfarm_agents.session.exchanges import describe_output, inputs_of_verify
from pqfarm_agents.session.messages import Output

_SHAKE256_RATE = 136
# What is hashed before the message: 66 bytes by ML-DSA, 32 or 64 by Dilithium, or nothing; and
# 2n + 2 and 4n + 2 by SLH-DSA.
_SHAKE_PREFIXES = (66, 66 - _SHAKE256_RATE, 64, 32, 0, 34, 50, 98, 130)
# SHA-2 pads into another block from 56 or 112 bytes, and fills one at 64 or 128.
_SHA2_ENDS = (56, 64, 112, 128)
_ED25519_PREFIXES = (32, 64)
_ENDS = (
    *(_SHAKE256_RATE - prefix for prefix in _SHAKE_PREFIXES),
    *_SHA2_ENDS,
    *(end - prefix for end in _SHA2_ENDS[2:] for prefix in _ED25519_PREFIXES),
)
_LIKELIEST = tuple(dict.fromkeys(end + step for end in _ENDS for step in (-1, 0, 1)))
# Whatever comes before them, these end at every place in a block.
_EVERY_PLACE = tuple(dict.fromkeys((*_LIKELIEST, *range(_SHAKE256_RATE))))


def _check(context: Context) -> list[Finding | Tested]:
    lengths, done = _EVERY_PLACE if context.effort is Effort.THOROUGH else _LIKELIEST, 0
    case, keys = next(fixed_cases(context.kind, "blocks")), context.first.values
    with context.start_aside(Program.KAT) as harness:
        if not context.only_verifies:
            harness.load({key: keys[key] for key in Operation.KEYPAIR.writes})
        for length in context.budget.ration(lengths, harness):
            message = hashlib.shake_256(b"blocks %d" % length).digest(length)
            if problem := _problem(context, harness, case, message):
                return [Tested(exchanges=done), problem]
            done += 1
    context.log(f"Lengths of message round the ends of blocks: {done} of {len(lengths)}.")
    return [Tested(exchanges=done)]


def _problem(context: Context, harness: Harness, case: Case, message: bytes) -> Finding | None:
    given = f"a message of {len(message)} bytes"
    if context.only_verifies:
        harness.load(inputs_of_verify(context.expected(replace(case, message=message))))
    elif problem := _wrong_signing(context, harness, case, message, given):
        return problem
    opening = harness.call(Operation.VERIFY, given=given).reply
    if opening.returned != 0 or opening.outputs[Buffer.OPENED_MESSAGE] != Output.of(message):
        said = f"verify did not give back {given}, which was validly signed."
        return Finding(kind=FindingKind.ROUND_TRIP, message=said)
    return None


def _wrong_signing(
    context: Context, harness: Harness, case: Case, message: bytes, given: str
) -> Finding | None:
    harness.load({Buffer.MESSAGE: message})
    harness.seed(case.generator, case.seed)
    signing = harness.call(Operation.SIGN, given=given).reply
    if signing.returned != 0:
        said = f"sign, given {given}, returned {signing.returned}, not 0."
        return Finding(kind=FindingKind.WRONG_RETURN, message=said)
    if context.oracle and not context.own_randomness:
        inputs = {
            Buffer.MESSAGE: message,
            Buffer.SECRET_KEY: context.first.values[Buffer.SECRET_KEY],
        }
        right = context.oracle.respond(Operation.SIGN, inputs, case).outputs[Buffer.SIGNED_MESSAGE]
        if (output := signing.outputs[Buffer.SIGNED_MESSAGE]) != Output.of(right):
            how = describe_output(harness, Buffer.SIGNED_MESSAGE, output, right)
            said = f"sign, given {given}, gave a wrong signed message: {how}."
            return Finding(kind=FindingKind.WRONG_ANSWER, message=said)
    elif context.verifier:
        signed = harness.read(Buffer.SIGNED_MESSAGE, signing.outputs[Buffer.SIGNED_MESSAGE])
        made = inputs_of_verify({**context.first.values, Buffer.SIGNED_MESSAGE: signed})
        if context.verifier.respond(Operation.VERIFY, made).returned != 0:
            said = f"The reference refuses what sign made of {given}."
            return Finding(kind=FindingKind.WRONG_ANSWER, message=said)
    return None


def _applies(context: Context) -> bool:
    is_in_process = not context.build.language.is_out_of_process
    return context.kind is Kind.SIGNATURE and is_in_process and context.may_try_unusual_calls


ENTRY = RegistryEntry(Stage.TEST, _check, _applies, budgets.BLOCK_BOUNDARIES, only_if_passing=True)
