"""The functions that a header offers beyond the three operations, and their right answers."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

from pqfarm.model.operations import HASH_FUNCTIONS, Buffer, OptionalCall
from pqfarm_agents.build.builder import Build
from pqfarm_agents.build.c.offered_calls import OfferedCalls
from pqfarm_agents.build.optional_calls import build_with_optional_calls
from pqfarm_agents.build.programs import Program
from pqfarm_agents.session.cases import Case
from pqfarm_agents.session.client import Call, Harness
from pqfarm_agents.session.context import Context
from pqfarm_agents.session.exchanges import Values
from pqfarm_agents.session.messages import Generator
from pqfarm_agents.session.oracle import Oracle
from pqfarm_agents.system.outcomes import Failed, Skipped, StackOverflow

SEED_OFFSET = 128
"""Where a seed starts among the supplied bytes, so that it is not what `randombytes` gives."""
_SUPPLIED_BYTES = 256
_LONG_DIGEST_BYTES = 64


@dataclass(frozen=True)
class FunctionPair:
    """A way to sign, and the way to verify it."""

    sign: OptionalCall
    verify: OptionalCall

    @property
    def is_attached(self) -> bool:
        return bool(self.verify.writes)

    @property
    def takes_context(self) -> bool:
        return Buffer.CONTEXT in self.sign.reads

    @property
    def in_reference(self) -> OptionalCall:
        """What gives the same signature, detached."""
        return OptionalCall.SIGN_IN_CONTEXT if self.is_attached else self.sign

    def message(self, message: bytes, variety: int = 0) -> bytes:
        """What stands for a message in this pair's calls. `variety` picks a hash function."""
        digest = hashlib.shake_256(message).digest(_LONG_DIGEST_BYTES)
        if self is DIGEST:
            return bytes([list(HASH_FUNCTIONS)[variety % len(HASH_FUNCTIONS)]]) + digest
        return digest if self is MU else message

    def inputs(self, message: bytes, context: bytes, signed: bytes = b"") -> Values:
        prefix = bytes([0, len(context)]) if self is INTERNAL else b""
        return {
            Buffer.MESSAGE: message,
            Buffer.CONTEXT: prefix + context,
            Buffer.SIGNED_MESSAGE: signed,
        }


DETACHED = FunctionPair(OptionalCall.SIGN_DETACHED, OptionalCall.VERIFY_DETACHED)
IN_CONTEXT = FunctionPair(OptionalCall.SIGN_IN_CONTEXT, OptionalCall.VERIFY_IN_CONTEXT)
ATTACHED = FunctionPair(OptionalCall.SIGN_ATTACHED_IN_CONTEXT, OptionalCall.OPEN_IN_CONTEXT)
MU = FunctionPair(OptionalCall.SIGN_MU, OptionalCall.VERIFY_MU)
PRE_HASH = FunctionPair(OptionalCall.SIGN_PRE_HASH, OptionalCall.VERIFY_PRE_HASH)
DIGEST = FunctionPair(OptionalCall.SIGN_DIGEST, OptionalCall.VERIFY_DIGEST)
INTERNAL = FunctionPair(OptionalCall.SIGN_INTERNAL, OptionalCall.VERIFY_INTERNAL)
PAIRS = (DETACHED, IN_CONTEXT, ATTACHED, MU, PRE_HASH, DIGEST, INTERNAL)
SEEDED = (OptionalCall.KEYPAIR_FROM_SEED, OptionalCall.ENCAPS_FROM_SEED)
SIGNATURE_CALLS = tuple(call for pair in PAIRS for call in (pair.sign, pair.verify))


def offered_by(context: Context, calls: tuple[OptionalCall, ...]) -> list[OptionalCall]:
    """Those that this job can try."""
    if context.own_randomness or not context.may_try_unusual_calls:
        return []
    offered = context.build.offered_calls()
    return context.callable_of(call for call in calls if call in offered)


def with_supplied_bytes(case: Case) -> Case:
    supplied = hashlib.shake_256(b"pqfarm supplied " + case.seed).digest(_SUPPLIED_BYTES)
    return replace(case, generator=Generator.SUPPLIED, seed=supplied)


class OtherFunctions:
    """One build serves their checks and their timing."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.offered: OfferedCalls = context.build.offered_calls()

    @cached_property
    def build(self) -> Build:
        context = self._context
        wanted = offered_by(context, (*SEEDED, *SIGNATURE_CALLS))
        programs = (Program.TEST, Program.SPEED)
        return build_with_optional_calls(context.rebuild, context.tree, wanted, programs=programs)

    @cached_property
    def _oracle(self) -> Oracle | None:
        oracle = self._context.oracle
        return oracle.extended({*SEEDED, *(one.in_reference for one in PAIRS)}) if oracle else None

    @contextmanager
    def unless_too_large(self, undone: str) -> Iterator[None]:
        """These programs need more room than the usual ones."""
        try:
            yield
        except (Skipped, StackOverflow) as no_room:
            self._context.log(f"{undone}: {no_room}")

    def name(self, function: OptionalCall) -> str:
        return self.offered[function].name if function in self.offered else function

    def has_reference(self, function: OptionalCall) -> bool:
        return bool(self._oracle and self._oracle.offers(function))

    def case_for(self, pair: FunctionPair, case: Case) -> Case:
        """Supplied bytes run out, so they are only for a function that takes its randomness."""
        theirs = self._oracle.offered_calls() if self._oracle else {}
        signers = self.offered.get(pair.sign), theirs.get(pair.in_reference)
        return with_supplied_bytes(case) if any(one and one.takes_seed for one in signers) else case

    def right(self, function: OptionalCall, inputs: Values, case: Case) -> Values | None:
        """What the reference's function writes, if it has one and accepts the inputs."""
        if not (self._oracle and self.has_reference(function)):
            return None
        response = self._oracle.respond(function, self._read_by(function, inputs), case)
        return None if response.returned else response.outputs

    def right_signature(
        self, pair: FunctionPair, message: bytes, context: bytes, case: Case
    ) -> bytes | None:
        outputs = self.right(pair.in_reference, pair.inputs(message, context), case)
        attached = message if pair.is_attached else b""
        return outputs[Buffer.SIGNED_MESSAGE] + attached if outputs else None

    def right_signatures(
        self, pair: FunctionPair, message: bytes, context: bytes, case: Case, call: Call
    ) -> Iterator[bytes]:
        """The hedged one; and where a call may and did use no randomness, the deterministic."""
        cases = [case]
        is_hedged = call.reply.random_requests or self.offered[pair.sign].takes_seed
        if pair in (MU, PRE_HASH, DIGEST) and not is_hedged:
            # FIPS 204 then takes zeros, and FIPS 205 the start of the public key.
            public_seed = self._context.first.values[Buffer.PUBLIC_KEY][:_SUPPLIED_BYTES]
            seeds = bytes(_SUPPLIED_BYTES), public_seed
            cases += [replace(case, generator=Generator.SUPPLIED, seed=one) for one in seeds]
        return filter(None, (self.right_signature(pair, message, context, one) for one in cases))

    def call(
        self, harness: Harness, function: OptionalCall, inputs: Values, case: Case, given: str
    ) -> Call:
        """With the keys of the first exchange. It raises Failed at a write that is not allowed."""
        harness.load(self._read_by(function, inputs))
        harness.seed(case.generator, case.seed)
        name = self.name(function)
        if harness.hello.program.measures:
            return harness.measure(function, name=name)
        call = harness.call(function, given=given, name=name)
        if violations := list(call.reply.violations(f"{name}, given {given},")):
            raise Failed(*violations)
        return call

    def _read_by(self, function: OptionalCall, inputs: Values) -> Values:
        values = {**self._context.first.values, **inputs}
        return {buffer: values[buffer] for buffer in function.reads}
