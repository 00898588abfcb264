"""Detached signatures and contexts, where api.h offers them."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

from pqfarm.model.findings import FindingKind
from pqfarm.model.operations import Buffer, OptionalCall
from pqfarm.model.results import Finding, Stage
from pqfarm.model.schemes import Kind
from pqfarm_agents.build.optional_calls import build_with_optional_calls, named_in_headers
from pqfarm_agents.build.programs import Program
from pqfarm_agents.session import budgets
from pqfarm_agents.session.cases import Case, fixed_cases
from pqfarm_agents.session.client import Harness
from pqfarm_agents.session.context import Context, RegistryEntry
from pqfarm_agents.session.exchanges import Values, describe_output
from pqfarm_agents.session.messages import CallReply, Output
from pqfarm_agents.session.oracle import Oracle
from pqfarm_agents.system.outcomes import Failed, Skipped, StackOverflow, failure

_LONGEST_CONTEXT = 255
"""FIPS 204, algorithms 2 and 3; FIPS 205, algorithms 22 and 24."""


@dataclass(frozen=True)
class _Pair:
    sign: OptionalCall
    verify: OptionalCall
    in_reference: OptionalCall
    """What gives the same signature, detached."""

    @property
    def is_attached(self) -> bool:
        return bool(self.verify.writes)

    @property
    def takes_context(self) -> bool:
        return Buffer.CONTEXT in self.sign.reads


_DETACHED = _Pair(
    OptionalCall.SIGN_DETACHED, OptionalCall.VERIFY_DETACHED, OptionalCall.SIGN_DETACHED
)
_IN_CONTEXT = _Pair(
    OptionalCall.SIGN_IN_CONTEXT, OptionalCall.VERIFY_IN_CONTEXT, OptionalCall.SIGN_IN_CONTEXT
)
_ATTACHED = _Pair(
    OptionalCall.SIGN_ATTACHED_IN_CONTEXT,
    OptionalCall.OPEN_IN_CONTEXT,
    OptionalCall.SIGN_IN_CONTEXT,
)
# A slow scheme gets only the first few.
_TRIALS = (
    (_IN_CONTEXT, _LONGEST_CONTEXT),
    (_DETACHED, 0),
    (_ATTACHED, _LONGEST_CONTEXT),
    *(
        (pair, length)
        for length in (_LONGEST_CONTEXT + 1, 1, 0)
        for pair in (_IN_CONTEXT, _ATTACHED)
    ),
)
_FUNCTIONS = {function for pair, _ in _TRIALS for function in (pair.sign, pair.verify)}


def _check(context: Context) -> list[Finding]:
    try:
        _run_trials(context)
    except (Skipped, StackOverflow) as no_room:  # This program needs more than the usual ones.
        context.log(f"Detached signatures and contexts are not checked: {no_room}")
    except Failed as failed:
        return list(failed.findings)
    return []


def _run_trials(context: Context) -> None:
    wanted = context.callable_of(_FUNCTIONS)
    built = build_with_optional_calls(context.rebuild, context.tree, wanted, program=Program.TEST)
    signers = {pair.in_reference for pair, _ in _TRIALS}
    oracle = context.oracle.extended(signers) if context.oracle else None
    case, called = next(fixed_cases(context.kind, "contexts")), set[OptionalCall]()
    with context.start_aside(Program.TEST, built) as harness:
        offered = harness.hello.optional_calls
        trials = [(pair, size) for pair, size in _TRIALS if {pair.sign, pair.verify} & offered]
        for pair, length in context.budget.ration(trials, harness):
            judge = oracle if oracle and oracle.offers(pair.in_reference) else None
            _Trial(harness, judge, pair, case, context.first.values, called).run(length)
    context.log(f"Other functions checked: {', '.join(sorted(called)) or 'none'}.")


@dataclass(frozen=True)
class _Trial:
    """One pair of functions, on one context. It raises Failed at the first problem."""

    harness: Harness
    oracle: Oracle | None
    pair: _Pair
    case: Case
    keys: Values
    called: set[OptionalCall]

    @property
    def message(self) -> bytes:
        return self.case.message or b""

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
        if not (reply := self._call(function, self._given(context), self.message, context)):
            return right
        doing = f"{function}, given {self._given(context)},"
        if reply.returned != 0:
            raise failure(FindingKind.WRONG_RETURN, f"{doing} returned {reply.returned}, not 0.")
        output = reply.outputs[Buffer.SIGNED_MESSAGE]
        if right is None:
            most = (self.harness.hello.sizes.signature or 0) + len(self._attached(self.message))
            if output.length > most:
                message = f"{doing} reported a length of {output.length:,}; at most {most:,} fit."
                raise failure(FindingKind.WRONG_LENGTH, message)
            return self.harness.read(Buffer.SIGNED_MESSAGE, output)
        if output != Output.of(right):
            if context and output == Output.of(self._reference_signs(self.message, b"") or b""):
                how = "it ignores the context, and signs as for an empty one"
            else:
                how = describe_output(self.harness, Buffer.SIGNED_MESSAGE, output, right)
            raise failure(FindingKind.WRONG_ANSWER, f"{doing} gave a wrong signature: {how}.")
        return right

    def _verify(self, signed: bytes, context: bytes) -> None:
        function, message, given = self.pair.verify, self.message, self._given(context)
        if not (reply := self._call(function, given, message, context, signed)):
            return
        if reply.returned != 0:
            said = f"{function}, given {given}, refused a valid signature."
            raise failure(FindingKind.WRONG_RETURN, said)
        if any(output != Output.of(message) for output in reply.outputs.values()):
            said = f"{function}, given {given}, did not give back the message that was signed."
            raise failure(FindingKind.ROUND_TRIP, said)
        if self.pair.takes_context:
            for which, other in _wrong_contexts(context):
                self._refuse(f"a signature made for {given}, {which}", message, other, signed)
        if not (self.pair.is_attached or context):
            self._refuse("a signature of another message", _altered(message, -1), context, signed)
            # With no reference, nothing says that the scheme reads every byte.
            for which, other in _wrong_signatures(signed) if self.oracle else ():
                self._refuse(which, message, context, other)

    def _refuse_long(self, context: bytes) -> None:
        """Cut to a byte, its length is 0: the context then starts the message, or is lost."""
        if not self.oracle:
            return
        given = f"{self._given(context)}, where the limit is {_LONGEST_CONTEXT}"
        reply = self._call(self.pair.sign, given, self.message, context)
        if reply and reply.returned == 0:
            raise failure(FindingKind.ACCEPTS_BAD_INPUT, f"{self.pair.sign} accepted {given}.")
        for misread in (context + self.message, self.message):
            self._refuse(given, self.message, context, self._reference_signs(misread, b"") or b"")

    def _refuse(self, given: str, message: bytes, context: bytes, signed: bytes) -> None:
        reply = self._call(self.pair.verify, given, message, context, signed)
        if reply and reply.returned == 0:
            raise failure(FindingKind.ACCEPTS_BAD_INPUT, f"{self.pair.verify} accepted {given}.")

    def _reference_signs(self, message: bytes, context: bytes) -> bytes | None:
        if not self.oracle:
            return None
        function = self.pair.in_reference
        response = self.oracle.respond(
            function, self._inputs(function, message, context), self.case
        )
        return response.outputs[Buffer.SIGNED_MESSAGE] + self._attached(self.message)

    def _call(
        self,
        function: OptionalCall,
        given: str,
        message: bytes,
        context: bytes,
        signed: bytes = b"",
    ) -> CallReply | None:
        """None if api.h lacks the function."""
        if function not in self.harness.hello.optional_calls:
            return None
        self.called.add(function)
        self.harness.load(self._inputs(function, message, context, signed))
        self.harness.seed(self.case.generator, self.case.seed)
        reply = self.harness.call(function, given=given).reply
        if violations := list(reply.violations(f"{function}, given {given},")):
            raise Failed(*violations)
        return reply

    def _inputs(
        self, function: OptionalCall, message: bytes, context: bytes, signed: bytes = b""
    ) -> Values:
        given = {Buffer.MESSAGE: message, Buffer.CONTEXT: context, Buffer.SIGNED_MESSAGE: signed}
        return {buffer: {**self.keys, **given}[buffer] for buffer in function.reads}

    def _attached(self, message: bytes) -> bytes:
        return message if self.pair.is_attached else b""

    def _given(self, context: bytes) -> str:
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
    is_foreseeable = context.kind is Kind.SIGNATURE and not context.own_randomness
    is_in_process = not context.build.language.is_out_of_process
    if not (is_foreseeable and is_in_process and context.may_try_unusual_calls):
        return False
    return bool(named_in_headers(context.tree, _FUNCTIONS))


ENTRY = RegistryEntry(
    Stage.TEST, _check, _applies, budgets.OPTIONAL_FUNCTIONS, only_if_passing=True
)
