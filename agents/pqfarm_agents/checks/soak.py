"""Thousands of exchanges, for the mistake that is rare."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NoReturn

from pqfarm.model.findings import FindingKind
from pqfarm.model.results import Effort, Finding, Stage, Tested
from pqfarm.model.vectors import SOAK, VectorReport
from pqfarm_agents.build.programs import Program
from pqfarm_agents.checks.by_exchange import exchange_both_ways
from pqfarm_agents.session import budgets
from pqfarm_agents.session.batches import most_exchanges, run_exchanges
from pqfarm_agents.session.budgets import Budget
from pqfarm_agents.session.cases import Case, fresh_cases
from pqfarm_agents.session.context import Context, RegistryEntry
from pqfarm_agents.session.oracle import Oracle
from pqfarm_agents.session.soak_answers import soak_answers
from pqfarm_agents.session.soaking import budget_for, in_batches, start_soaking, within_limit
from pqfarm_agents.system.outcomes import Failed

_ALONE = 10


def _check(context: Context) -> Iterator[VectorReport | Tested]:
    whole = _budget(context)
    if (budget := within_limit(whole)) != whole:
        yield Tested(soak_limit=budget.runs)
    if not budget.runs or context.first_cycles > budget.cycles:
        return
    oracle = None if context.own_randomness else context.oracle
    done = fresh = 0
    try:
        for is_fresh in _batched(context, oracle, budget) if oracle else _singly(context, budget):
            done, fresh = done + 1, fresh + is_fresh
    except Failed:
        yield Tested(exchanges=done)
        raise
    finally:
        context.log(f"Soak: {done:,} exchanges of {whole.runs:,}, {fresh:,} on fresh seeds.")
    yield Tested(exchanges=done)
    yield VectorReport(name=SOAK, ran=done, fresh=fresh)


def _budget(context: Context) -> Budget:
    if context.oracle and not context.own_randomness:
        budget = budget_for(context, budgets.SOAK, budgets.SOAK_ON_A_HOST)
        # A job that is nothing else spends all its cycles, or a host's seconds.
        return replace(budget, runs=budget.runs * _ALONE) if context.spec.only_soak else budget
    return budget_for(context, budgets.SOAK_SINGLY, budgets.SOAK_SINGLY)


def _batched(context: Context, oracle: Oracle, budget: Budget) -> Iterator[bool]:
    """Says of each exchange that is right whether its seed was fresh."""
    # A slow reference must not make the job of quick code last for minutes.
    oracles_cycles, done = budgets.SOAK_ON_A_HOST.of(context.spec).cycles, 0
    with (
        soak_answers(oracle, context.kind, _mixed_seeds(context)) as answers,
        start_soaking(context) as harness,
    ):
        most = most_exchanges(context.kind)
        for batch in in_batches(answers.cases(), budget, harness, context.first_cycles, most):
            expected = answers.digests(batch)
            try:
                given = run_exchanges(harness, batch)
            except Failed as stopped:
                _blame(context, batch, stopped.findings[0], done)
            for case, ours, right in zip(batch, given, expected, strict=True):
                if ours != right:
                    message = f"In {case.label}, an answer differs from the reference's."
                    wrong = Finding(kind=FindingKind.WRONG_ANSWER, message=message)
                    _blame(context, [case], wrong, done)
                done += 1
                yield case.seed not in answers.fixed
            if answers.spent_cycles > oracles_cycles:
                return


def _mixed_seeds(context: Context) -> int:
    """What a longer soak adds to the default one is all fresh."""
    if context.spec.only_soak:
        return 0
    options = context.spec.options.model_copy(update={"effort": Effort.STANDARD})
    return _budget(replace(context, spec=context.spec.model_copy(update={"options": options}))).runs


def _blame(context: Context, suspects: Sequence[Case], seen: Finding, earlier: int) -> NoReturn:
    """Runs them as `--seed` would, which names the seed, the operation and the field."""
    with context.start_aside(Program.KAT) as harness:
        for case in suspects:
            context.checked_exchange(harness, case)
    message = (
        f"{seen.message} That was after {earlier:,} right exchanges in one program, and a new "
        "program gets it right. Look for state that is kept between calls, memory that is never "
        "freed, or a variable that is read before it is written."
    )
    raise Failed(seen.model_copy(update={"message": message}))


def _singly(context: Context, budget: Budget) -> Iterator[bool]:
    """Where no digest can be foreseen: there is no reference, or the randomness is not ours."""
    with start_soaking(context) as harness:
        for case in budget.ration(fresh_cases(context.kind), harness):
            if context.oracle:
                exchange_both_ways(context.oracle, harness, case)
            else:
                context.checked_exchange(harness, case)
            yield True


def _applies(context: Context) -> bool:
    return not context.only_verifies and _budget(context).runs > 0


ENTRY = RegistryEntry(Stage.KAT, _check, _applies, only_if_passing=True)
