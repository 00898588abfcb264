"""For code that only verifies: fresh signatures from the oracle, and alterations of each."""

import random
from collections.abc import Iterator
from itertools import islice

from pqfarm.model.findings import FindingKind
from pqfarm.model.operations import Buffer
from pqfarm.model.results import Stage, Tested
from pqfarm.model.vectors import SOAK, VectorReport
from pqfarm_agents.session import budgets
from pqfarm_agents.session.bad_cases import BadCase, Family
from pqfarm_agents.session.budgets import Budget
from pqfarm_agents.session.cases import Case, fresh_case, seeded_case
from pqfarm_agents.session.context import Context, RegistryEntry
from pqfarm_agents.session.evidence import Evidence
from pqfarm_agents.session.exchanges import Exchange, inputs_of_verify, replayable
from pqfarm_agents.session.oracle import Oracle
from pqfarm_agents.session.rejection import judge_rejections
from pqfarm_agents.session.soaking import budget_for, start_soaking, within_limit

_ALTERATIONS = 3
_LONGEST_RUN = 32


def _check(context: Context) -> Iterator[Evidence]:
    whole = _budget(context)
    if (budget := within_limit(whole)) != whole:
        yield Tested(soak_limit=budget.runs)
    calls = min(budget.runs, budget.cycles // max(1, context.first_cycles))
    if not calls:
        return
    valid = altered = 0
    with start_soaking(context) as harness:
        for case, count in _plan(context, calls):
            honest = context.checked_exchange(harness, case)
            alterations = islice(_alterations(honest), count)
            findings = judge_rejections(context, harness, honest, alterations)
            yield from (replayable(one, case) for one in findings)
            if any(one.kind is not FindingKind.REFERENCE_UNUSED for one in findings):
                return
            valid, altered = valid + 1, altered + count
            yield Tested(exchanges=1, bad_inputs=count)
    context.log(f"Soak: valid signatures on fresh seeds: {valid:,}. Altered ones: {altered:,}.")
    yield VectorReport(name=SOAK, ran=valid, fresh=valid - len(context.spec.options.seeds))


def _plan(context: Context, calls: int) -> Iterator[tuple[Case, int]]:
    """Each case, with its number of alterations. Where signing is slow, the last takes the rest."""
    for seed in context.spec.options.seeds:
        yield (
            seeded_case(context.kind, bytes.fromhex(seed)),
            calls // len(context.spec.options.seeds),
        )
    assert context.oracle
    limit = _spent(context.oracle) + _budget(context).cycles // 2
    while calls > 0:
        context.oracle.answers(case := fresh_case(context.kind))
        count = calls - 1 if _spent(context.oracle) > limit else min(_ALTERATIONS, calls - 1)
        yield case, count
        calls -= 1 + count


def _spent(oracle: Oracle) -> int:
    with oracle.program() as harness:
        return harness.spent_cycles()


def _alterations(honest: Exchange) -> Iterator[BadCase]:
    """They follow from the seed, so that it replays them too."""
    chance, inputs = random.Random(honest.case.seed), inputs_of_verify(honest.values)
    signed = inputs[Buffer.SIGNED_MESSAGE]
    while True:
        offset, altered = chance.randrange(len(signed)), bytearray(signed)
        if chance.randrange(3):
            altered[offset] ^= 1 << (bit := chance.randrange(8))
            how = f"bit {bit} of byte {offset:,} flipped"
        else:
            count = min(chance.randint(1, _LONGEST_RUN), len(signed) - offset)
            run = chance.choice((bytes(count), b"\xff" * count, chance.randbytes(count)))
            altered[offset : offset + count] = run
            how = f"{run.hex().upper()} written from byte {offset:,}"
        values = {**inputs, Buffer.SIGNED_MESSAGE: bytes(altered)}
        yield BadCase(Family.ALTERED, f"a signed message with {how}", values)


def _budget(context: Context) -> Budget:
    return budget_for(context, budgets.VERIFIER_SOAK, budgets.VERIFIER_SOAK)


def _applies(context: Context) -> bool:
    return context.only_verifies and _budget(context).runs > 0


ENTRY = RegistryEntry(Stage.KAT, _check, _applies, only_if_passing=True)
