"""The other ways to sign that a header offers: detached, in a context, pre-hashed, from mu."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

from pqfarm.model.findings import FindingKind
from pqfarm.model.operations import Buffer, OptionalCall
from pqfarm.model.results import Finding, Stage
from pqfarm.model.schemes import Kind
from pqfarm_agents.build.programs import Program
from pqfarm_agents.session import budgets
from pqfarm_agents.session.cases import Case, fixed_cases
from pqfarm_agents.session.client import Call, Harness
from pqfarm_agents.session.context import Context, RegistryEntry
from pqfarm_agents.session.exchanges import describe_output
from pqfarm_agents.session.messages import Output
from pqfarm_agents.session.other_functions import (
    ATTACHED,
    DETACHED,
    DIGEST,
    IN_CONTEXT,
    INTERNAL,
    MU,
    PRE_HASH,
    SIGNATURE_CALLS,
    FunctionPair,
    OtherFunctions,
    offered_by,
)
from pqfarm_agents.system.outcomes import Failed, failure

_LONGEST_CONTEXT = 255
"""FIPS 204, algorithms 2 to 5; FIPS 205, algorithms 22 to 25."""

# Each with the length of its context. A slow scheme gets only the first few.
_TRIALS = (
    (IN_CONTEXT, _LONGEST_CONTEXT),
    (DETACHED, 0),
    (MU, 0),
    *((pair, _LONGEST_CONTEXT) for pair in (ATTACHED, DIGEST, PRE_HASH, INTERNAL)),
    *(
        (pair, length)
        for length in (_LONGEST_CONTEXT + 1, 1, 0)
        for pair in (IN_CONTEXT, ATTACHED, DIGEST, PRE_HASH)
    ),
)


def _check(context: Context) -> list[Finding]:
    functions = OtherFunctions(context)
    try:
        with functions.unless_too_large("The other ways to sign are not checked"):
            _run_trials(context, functions)
    except Failed as failed:
        return list(failed.findings)
    return []


def _run_trials(context: Context, functions: OtherFunctions) -> None:
    case, called = next(fixed_cases(context.kind, "contexts")), set[str]()
    with context.start_aside(Program.TEST, functions.build) as harness:
        offered = harness.hello.optional_calls
        trials = [(pair, size) for pair, size in _TRIALS if {pair.sign, pair.verify} & offered]
        for pair, length in context.budget.ration(trials, harness):
            message = pair.message(case.message or b"", variety=length)
            seeded = functions.case_for(pair, case)
            _Trial(harness, functions, pair, seeded, message, called).run(length)
    context.log(f"Other functions checked: {', '.join(sorted(called)) or 'none'}.")


@dataclass(frozen=True)
class _Trial:
    """One pair of functions, on one context. It raises Failed at the first problem."""

    harness: Harness
    functions: OtherFunctions
    pair: FunctionPair
    case: Case
    message: bytes
    called: set[str]

    def run(self, length: int) -> None:
        # The zero catches code that takes a context for a C string.
        context = (b"\x80\0" + hashlib.shake_256(b"context").digest(length))[:length]
        if length > _LONGEST_CONTEXT:
            self._refuse_long(context)
        elif signed := self._sign(context):
            self._verify(signed, context)

    def _sign(self, context: bytes) -> bytes | None:
        """Gives a signature that must verify: the reference's, or else its own."""
        function, right = self.pair.sign, self._reference_signs(self.message, context)
        if not (call := self._call(function, self._given(context), self.message, context)):
            return right
        doing = f"{self.functions.name(function)}, given {self._given(context)},"
        if returned := call.reply.returned:
            raise failure(FindingKind.WRONG_RETURN, f"{doing} returned {returned}, not 0.")
        output = call.reply.outputs[Buffer.SIGNED_MESSAGE]
        if right is None:
            most = self.harness.hello.sizes.signature or 0
            most += len(self.message) if self.pair.is_attached else 0
            if output.length > most:
                message = f"{doing} reported a length of {output.length:,}; at most {most:,} fit."
                raise failure(FindingKind.WRONG_LENGTH, message)
            return self.harness.read(Buffer.SIGNED_MESSAGE, output)
        allowed = self.functions.right_signatures(self.pair, self.message, context, self.case, call)
        if output not in map(Output.of, allowed):
            if context and output == Output.of(self._reference_signs(self.message, b"") or b""):
                how = "it ignores the context, and signs as for an empty one"
            else:
                how = describe_output(self.harness, Buffer.SIGNED_MESSAGE, output, right)
            raise failure(FindingKind.WRONG_ANSWER, f"{doing} gave a wrong signature: {how}.")
        return right

    def _verify(self, signed: bytes, context: bytes) -> None:
        pair, message, given = self.pair, self.message, self._given(context)
        if not (call := self._call(pair.verify, given, message, context, signed)):
            return
        doing = f"{self.functions.name(pair.verify)}, given {given},"
        if call.reply.returned != 0:
            raise failure(FindingKind.WRONG_RETURN, f"{doing} refused a valid signature.")
        if any(output != Output.of(message) for output in call.reply.outputs.values()):
            said = f"{doing} did not give back the message that was signed."
            raise failure(FindingKind.ROUND_TRIP, said)
        if pair.takes_context:
            for which, other in _wrong_contexts(context):
                self._refuse(f"a signature made for {given}, {which}", message, other, signed)
        if not pair.is_attached and (not context or pair is INTERNAL):
            self._refuse("a signature of another message", _altered(message, -1), context, signed)
            # With no reference, nothing says that the scheme reads every byte.
            for which, other in _wrong_signatures(signed) if self._has_reference else ():
                self._refuse(which, message, context, other)

    def _refuse_long(self, context: bytes) -> None:
        """Cut to a byte, its length is 0: the context then starts the message, or is lost."""
        if not self._has_reference:
            return
        given = f"{self._given(context)}, where the limit is {_LONGEST_CONTEXT}"
        call = self._call(self.pair.sign, given, self.message, context)
        if call and call.reply.returned == 0:
            said = f"{self.functions.name(self.pair.sign)} accepted {given}."
            raise failure(FindingKind.ACCEPTS_BAD_INPUT, said)
        for misread in (context + self.message, self.message):
            if signed := self._reference_signs(misread, b""):
                if self.pair.is_attached:
                    signed = signed.removesuffix(misread) + self.message
                self._refuse(given, self.message, context, signed)

    def _refuse(self, given: str, message: bytes, context: bytes, signed: bytes) -> None:
        call = self._call(self.pair.verify, given, message, context, signed)
        if call and call.reply.returned == 0:
            said = f"{self.functions.name(self.pair.verify)} accepted {given}."
            raise failure(FindingKind.ACCEPTS_BAD_INPUT, said)

    @property
    def _has_reference(self) -> bool:
        return self.functions.has_reference(self.pair.in_reference)

    def _reference_signs(self, message: bytes, context: bytes) -> bytes | None:
        return self.functions.right_signature(self.pair, message, context, self.case)

    def _call(
        self,
        function: OptionalCall,
        given: str,
        message: bytes,
        context: bytes,
        signed: bytes = b"",
    ) -> Call | None:
        """None if the header lacks the function."""
        if function not in self.harness.hello.optional_calls:
            return None
        self.called.add(self.functions.name(function))
        inputs = self.pair.inputs(message, context, signed)
        return self.functions.call(self.harness, function, inputs, self.case, given)

    def _given(self, context: bytes) -> str:
        if self.pair is MU:
            return f"a mu of {len(self.message)} bytes"
        if not self.pair.takes_context:
            return f"a message of {len(self.message)} bytes"
        if not context:
            return "an empty context"
        return f"a context of {len(context)} byte{'s' * (len(context) > 1)}"


def _wrong_contexts(context: bytes) -> Iterator[tuple[str, bytes]]:
    if not context:
        yield "under a context of one zero byte", b"\0"
        return
    yield "under an empty context", b""
    yield "under a context whose last byte differs", _altered(context, -1)


def _wrong_signatures(signature: bytes) -> Iterator[tuple[str, bytes]]:
    yield "a signature whose first byte is altered", _altered(signature, 0)
    yield "a signature whose length is given as one byte less", signature[:-1]
    yield "a signature with a byte added", signature + b"\0"


def _altered(value: bytes, offset: int) -> bytes:
    changed = bytearray(value)
    changed[offset] ^= 1
    return bytes(changed)


def _applies(context: Context) -> bool:
    return context.kind is Kind.SIGNATURE and bool(offered_by(context, SIGNATURE_CALLS))


ENTRY = RegistryEntry(
    Stage.TEST, _check, _applies, budgets.OPTIONAL_FUNCTIONS, only_if_passing=True
)
