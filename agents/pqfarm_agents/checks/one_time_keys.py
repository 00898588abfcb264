"""A stateful signer uses each one-time key once, and refuses when none is left.

Everywhere else the harness puts the secret key back after each signature. Here it moves on.
"""

from collections.abc import Iterator

from pqfarm.model.findings import FindingKind
from pqfarm.model.labels import Label, LabelValue
from pqfarm.model.operations import Buffer, Operation, OptionalCall
from pqfarm.model.results import Source, Stage, Tested
from pqfarm.model.schemes import Statefulness
from pqfarm_agents.build.optional_calls import with_calls
from pqfarm_agents.build.programs import Program
from pqfarm_agents.session import budgets
from pqfarm_agents.session.budgets import Budget
from pqfarm_agents.session.client import Harness
from pqfarm_agents.session.context import Context, RegistryEntry
from pqfarm_agents.session.evidence import Evidence, Labelled
from pqfarm_agents.session.oracle import Response
from pqfarm_agents.system.outcomes import failure

_SAMPLE = 40
"""Of a key that there is no time to spend. It reaches past a first subtree of 32 leaves."""
_TRIES_WHEN_SPENT = 3


def _check(context: Context) -> Iterator[Evidence]:
    state = context.scheme.stateful
    assert state
    yield Labelled(Label.SPENT_KEY, LabelValue.NOT_CHECKED)
    built = context.rebuild(with_calls([OptionalCall.SIGN_ONWARD]))
    signed_with: dict[bytes, int] = {}
    with context.start_aside(Program.KAT, built) as harness:
        harness.load({Buffer.SECRET_KEY: context.first.values[Buffer.SECRET_KEY]})
        harness.seed(context.first.case.generator, context.first.case.seed)
        for number in _affordable(state, context.budget, harness):
            message = b"Signature %d of one key." % number
            if (signed := _sign(harness, message)) is None:
                _require_spent(state, number, harness)
                yield Labelled(Label.SPENT_KEY, LabelValue.REFUSED)
                break
            _require_unused(state, number, signed_with.setdefault(state.index_of(signed), number))
            _require_valid(context, number, message, signed)
            yield Tested(exchanges=1)
    context.log(f"One key made {len(signed_with):,} of its {state.capacity:,} signatures.")


def _affordable(state: Statefulness, budget: Budget, harness: Harness) -> Iterator[int]:
    """Signatures' numbers, from 1. It takes two to share an index, whatever they cost."""
    before, wanted = harness.spent_cycles(), state.capacity + 1
    for number in range(1, min(wanted, budget.runs) + 1):
        yield number
        average = (harness.spent_cycles() - before) // number
        can_spend = wanted <= budget.runs and average * wanted <= budget.cycles
        has_sample = number >= _SAMPLE or (number >= 2 and average * (number + 1) > budget.cycles)
        if has_sample and not can_spend:
            return


def _sign(harness: Harness, message: bytes) -> bytes | None:
    harness.write(Buffer.MESSAGE, message)
    reply = harness.call(OptionalCall.SIGN_ONWARD).reply
    output = reply.outputs[Buffer.SIGNED_MESSAGE]
    return None if reply.returned else harness.read(Buffer.SIGNED_MESSAGE, output)


def _require_unused(state: Statefulness, number: int, first_use: int) -> None:
    if number > state.capacity:
        message = f"A key has {state.capacity:,} signatures, and it signed once more."
        raise failure(FindingKind.SPENT_KEY, message)
    if first_use != number:
        message = f"Signatures {first_use:,} and {number:,} of one key have the same index."
        raise failure(FindingKind.INDEX_REUSED, message)


def _require_valid(context: Context, number: int, message: bytes, signed: bytes) -> None:
    assert context.verifier
    key = context.first.values[Buffer.PUBLIC_KEY]
    inputs = {Buffer.PUBLIC_KEY: key, Buffer.SIGNED_MESSAGE: signed}
    opened = Response(0, {Buffer.OPENED_MESSAGE: message})
    if context.verifier.respond(Operation.VERIFY, inputs) != opened:
        words = f"The reference refuses signature {number:,} of one key, and none before it."
        raise failure(FindingKind.WRONG_ANSWER, words)


def _require_spent(state: Statefulness, number: int, harness: Harness) -> None:
    """Some keep the last index back, as the sign that a key is spent."""
    if number < state.capacity:
        message = f"It refused to make signature {number:,} of a key that has {state.capacity:,}."
        raise failure(FindingKind.WRONG_RETURN, message)
    if any(_sign(harness, b"One too many.") is not None for _ in range(_TRIES_WHEN_SPENT)):
        message = "It refused to sign with a spent key, and then signed with it again."
        raise failure(FindingKind.SPENT_KEY, message)


def _applies(context: Context) -> bool:
    """A physical board leaves it to its twin."""
    is_stateful = context.scheme.stateful and context.verifier and not context.only_verifies
    return bool(is_stateful) and context.target.source is not Source.SILICON


ENTRY = RegistryEntry(Stage.KAT, _check, _applies, budgets.ONE_TIME_KEYS, only_if_passing=True)
