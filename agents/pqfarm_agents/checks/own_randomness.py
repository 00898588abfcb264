"""Before code with its own randomness gets bad input, it must be able to read the reference's."""

from collections.abc import Iterator
from itertools import islice

from pqfarm.model.findings import FindingKind
from pqfarm.model.operations import Buffer, Operation
from pqfarm.model.results import Finding, Stage
from pqfarm_agents.checks.by_exchange import exchange_both_ways
from pqfarm_agents.session import budgets
from pqfarm_agents.session.bad_cases import Family, bad_cases
from pqfarm_agents.session.context import Context, RegistryEntry
from pqfarm_agents.session.oracle import Oracle


def _check(context: Context) -> Iterator[Finding]:
    assert context.oracle
    exchange_both_ways(context.oracle, context.harness, context.first.case)
    if not context.reads_honest_keys:
        yield from islice(_accepted_ciphertexts(context, context.oracle), 1)


def _accepted_ciphertexts(context: Context, oracle: Oracle) -> Iterator[Finding]:
    """A flip that costs the reference its shared secret must cost this code its own."""
    ciphertext, received = Buffer.CIPHERTEXT, Buffer.DECAPSULATED_SECRET
    harness, own, theirs = context.harness, context.first, context.honest
    altered = (one for one in bad_cases(context, theirs) if one.family is Family.ALTERED)
    for case in context.budget.ration(altered, harness):
        if (
            oracle.respond(Operation.DECAPS, case.values).outputs[received]
            == theirs.values[received]
        ):
            continue
        parts = own.values[ciphertext], case.values[ciphertext], theirs.values[ciphertext]
        flipped = bytes(a ^ b ^ c for a, b, c in zip(*parts, strict=True))
        harness.load({Buffer.SECRET_KEY: own.values[Buffer.SECRET_KEY], ciphertext: flipped})
        reply = harness.call(Operation.DECAPS, given=case.description).reply
        if reply.returned == 0 and reply.outputs[received] == own.outputs[received]:
            message = f"decaps accepted {case.description}: it gave the sender's shared secret."
            yield Finding(kind=FindingKind.ACCEPTS_BAD_INPUT, message=message)


ENTRY = RegistryEntry(
    Stage.TEST, _check, lambda c: c.own_randomness and c.oracle, budgets.BAD_INPUT
)
