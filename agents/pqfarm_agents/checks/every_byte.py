"""Flips bits in every byte of a ciphertext, and of a signature as far as the budget goes."""

import random
from collections.abc import Iterable, Iterator, Sequence

from pqfarm.model.findings import FindingKind
from pqfarm.model.operations import Buffer
from pqfarm.model.results import Effort, Finding, Stage, Tested
from pqfarm.model.schemes import Kind
from pqfarm_agents.session import budgets
from pqfarm_agents.session.bad_cases import Family, altered
from pqfarm_agents.session.batches import MOST_ALTERATIONS, Alteration, CallOutcome, run_alterations
from pqfarm_agents.session.budgets import Budget
from pqfarm_agents.session.context import Context, RegistryEntry
from pqfarm_agents.session.exchanges import Exchange, Values, with_seed
from pqfarm_agents.session.messages import Output
from pqfarm_agents.session.rejection import judge_rejections
from pqfarm_agents.session.soaking import budget_for, in_batches, start_soaking, within_limit
from pqfarm_agents.system.outcomes import BrokenReference, Failed

# A flip tests a KEM's comparison only if the ciphertext still decrypts as before. However ML-KEM
# packs a byte, one of these two is a low enough bit of its coefficient.
_GENTLE_BITS = (0, 3)
_FRESH_FLIPS_OF_A_CIPHERTEXT = 256
_SEED_MARK = b"flipped bit"
"""It ends a seed whose first five bytes name an alteration."""


def _check(context: Context) -> Iterator[Finding | Tested]:
    honest = context.honest
    sent, _ = context.kind.operations[-1].reads
    if not (length := len(honest.values[sent])):
        return
    if finding := _first_problem(context, honest, _replayed(context, length)):
        yield finding
        return
    whole = _budget(context)
    if (budget := within_limit(whole)) != whole:
        yield Tested(soak_limit=budget.runs)
    if budget.runs:
        yield from _sweep(context, honest, budget, length)


def _sweep(
    context: Context, honest: Exchange, budget: Budget, length: int
) -> Iterator[Finding | Tested]:
    inputs = {buffer: honest.values[buffer] for buffer in context.kind.operations[-1].reads}
    likely, offsets = min(context.first_cycles, budget.cycles), set[int]()
    with start_soaking(context) as harness:
        harness.load(inputs)
        alterations = _alterations(context, length)
        for batch in in_batches(alterations, budget, harness, likely, MOST_ALTERATIONS):
            try:
                outcomes = run_alterations(harness, batch)
            except Failed as stopped:
                raise Failed(
                    _first_problem(context, honest, batch) or stopped.findings[0]
                ) from None
            yield Tested(bad_inputs=len(batch))
            suspects = _suspects(context, honest, inputs, batch, outcomes)
            if finding := _first_problem(context, honest, suspects):
                yield finding
                if finding.kind is not FindingKind.REFERENCE_UNUSED:
                    return
            offsets.update(one.offset for one in batch)
    context.log(f"Bytes altered: {len(offsets):,} of {length:,}.")


def _alterations(context: Context, length: int) -> Iterator[Alteration]:
    """Each round goes over every byte in a fresh order, so a budget may end it anywhere."""
    chance, is_kem = random.Random(), context.kind is Kind.KEM
    first = _GENTLE_BITS if is_kem else ()
    others = [bit for bit in range(8) if bit not in first]
    bits = [(*first, *chance.sample(others, len(others))) for _ in range(length)]
    if context.effort is Effort.THOROUGH:
        rounds = [length] * 8
    else:
        rounds = [length, length, _FRESH_FLIPS_OF_A_CIPHERTEXT] if is_kem else [length]
    for turn, count in enumerate(rounds):
        for offset in chance.sample(range(length), min(count, length)):
            yield Alteration(offset, bits[offset][turn])


def _suspects(
    context: Context,
    honest: Exchange,
    inputs: Values,
    batch: Sequence[Alteration],
    outcomes: Sequence[CallOutcome],
) -> list[Alteration]:
    """All that may be wrong. They are judged one by one, as any other bad input is."""
    is_kem = context.kind is Kind.KEM
    opened = Output.of(honest.values[context.kind.operations[-1].writes[0]])
    accepted = [
        one
        for one, given in zip(batch, outcomes, strict=True)
        if given.returned == 0 and (given.output == opened or not is_kem)
    ]
    if context.verifier is None or Family.ALTERED in context.verifier.unfit_for:
        return accepted
    blank = bytes(len(honest.values[Buffer.SHARED_SECRET]) if is_kem else 0)
    try:
        with context.verifier.program() as reference:
            reference.load(inputs)
            if is_kem:  # So that an outright refusal leaves zeros.
                reference.write(Buffer.DECAPSULATED_SECRET, blank)
            expected = run_alterations(reference, batch)
    except BrokenReference:
        return list(batch)

    def is_right(given: CallOutcome, right: CallOutcome) -> bool:
        if is_kem and given.returned not in (*context.scheme.rejection_returns, right.returned):
            return False
        if right.returned and right.output == Output.of(blank):
            return given.returned != 0
        return given.output == right.output and (is_kem or given.returned == 0)

    trios = zip(batch, outcomes, expected, strict=True)
    wrong = [one for one, given, right in trios if not is_right(given, right)]
    return wrong if context.oracles.is_bundled else wrong or accepted


def _first_problem(
    context: Context, honest: Exchange, alterations: Iterable[Alteration]
) -> Finding | None:
    sent, key = context.kind.operations[-1].reads
    value, with_key = honest.values[sent], {key: honest.values[key]}
    breakdown = None
    for offset, bit in alterations:
        seed = (offset.to_bytes(4) + bytes([bit]) + _SEED_MARK).hex()
        case = altered(sent, value, with_key, {offset: 1 << bit})
        try:
            findings = judge_rejections(context, context.harness, honest, [case])
        except Failed as failed:
            failed.findings = tuple(with_seed(one, seed) for one in failed.findings)
            raise
        if findings and findings[0].kind is FindingKind.REFERENCE_UNUSED:
            breakdown = findings[0]
        elif findings:
            return with_seed(findings[0], seed)
    return breakdown


def _replayed(context: Context, length: int) -> Iterator[Alteration]:
    for seed in _marked_seeds(context):
        yield Alteration(int.from_bytes(seed[:4]) % length, seed[4] % 8)


def _marked_seeds(context: Context) -> list[bytes]:
    spec = context.spec
    seeds = (*spec.options.seeds, *(seed for vectors in spec.vector_sets for seed in vectors.seeds))
    return [seed for seed in map(bytes.fromhex, seeds) if seed.endswith(_SEED_MARK)]


def _budget(context: Context) -> Budget:
    return budget_for(context, budgets.EVERY_BYTE, budgets.EVERY_BYTE_ON_A_HOST)


def _applies(context: Context) -> bool:
    is_wanted = _budget(context).runs or _marked_seeds(context)
    return bool(is_wanted) and context.first_is_right and context.reads_honest_keys


ENTRY = RegistryEntry(Stage.TEST, _check, _applies, only_if_passing=True)
