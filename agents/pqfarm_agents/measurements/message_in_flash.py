"""Verification of a message that lies in flash, as a firmware image does at boot."""

import hashlib
from dataclasses import replace

from pqfarm.model.findings import FindingKind
from pqfarm.model.operations import Buffer, OptionalCall
from pqfarm.model.recipes import Recipe
from pqfarm.model.results import Finding, MessageTiming
from pqfarm.model.statistics import summarise
from pqfarm_agents.build.adaptation import Adaptation
from pqfarm_agents.build.c.operations import row
from pqfarm_agents.build.optional_calls import with_calls
from pqfarm_agents.build.programs import Program
from pqfarm_agents.session.cases import fixed_cases
from pqfarm_agents.session.context import Context
from pqfarm_agents.system.outcomes import Skipped, failure

# crypto_sign_open would copy the message into RAM.
_DETACHED = (OptionalCall.VERIFY_DETACHED, OptionalCall.VERIFY_IN_CONTEXT)


def timed_in_flash(context: Context, length: int) -> MessageTiming:
    """One message is linked into the program, and the oracle signs it with each seed's key."""
    message, given = hashlib.shake_256(b"in flash").digest(length), f"{length:,} bytes in flash"
    if context.verifier is None:
        raise _no_way(length, "there is no reference to sign it")
    function, adaptation = _detached(context, length)
    built = context.rebuild(replace(adaptation, programs=(Program.SPEED,), in_flash=message))
    oracle, samples = context.verifier.extended((), length), list[int]()
    with context.start(Program.SPEED, built) as harness:
        for case in context.budget.ration(fixed_cases(context.kind, "timed"), harness):
            signed = oracle.detached(replace(case, message=message))
            harness.load(signed)
            call = harness.measure(function)
            if call.reply.returned != 0:
                said = f"{function} refused a valid signature of {given}."
                raise failure(FindingKind.WRONG_RETURN, said)
            samples += call.cycles
        first, *rest = signed[Buffer.SIGNED_MESSAGE]
        harness.load({Buffer.SIGNED_MESSAGE: bytes([first ^ 1, *rest])})
        if harness.measure(function).reply.returned == 0:
            said = f"{function} accepted an altered signature of {given}."
            raise failure(FindingKind.ACCEPTS_BAD_INPUT, said)
    context.log(f"Verifications of {given} timed: {len(samples)}.")
    return MessageTiming(message_bytes=length, verify=summarise(samples), in_flash=True)


def _detached(context: Context, length: int) -> tuple[OptionalCall, Adaptation]:
    if (api := Recipe.of(context.tree).api) and api.verify_detached:
        function = OptionalCall.VERIFY_DETACHED
        flags = f"-DPQFARM_OPTIONAL_ROWS={row(function)}", "-DPQFARM_BINDS_STATED_VERIFY"
        return function, Adaptation(binding_flags=flags)
    for function in _DETACHED:
        if function in context.build.offered_calls():
            return function, with_calls([function])
    raise _no_way(length, f"it has no detached verification, such as {_DETACHED[0]}")


def _no_way(length: int, reason: str) -> Skipped:
    message = (
        f"A message of {length:,} bytes does not fit RAM. It could lie in flash, but {reason}."
    )
    return Skipped(Finding(kind=FindingKind.TOO_LARGE, message=message))
