"""A job's own seeds and vector sets. A wrong set must not fail a right implementation."""

from collections.abc import Iterator
from dataclasses import replace

from pqfarm.model.findings import FindingKind
from pqfarm.model.jobs import JobOptions
from pqfarm.model.results import Finding, Stage
from pqfarm.model.vectors import VectorSet
from pqfarm_agents.checks.vector_sets import program_for, run_vector_set
from pqfarm_agents.session import budgets
from pqfarm_agents.session.context import Context, RegistryEntry
from pqfarm_agents.session.evidence import Evidence
from pqfarm_agents.system.outcomes import Failed, Skipped


def _check(context: Context) -> Iterator[Evidence]:
    seeds = context.spec.options.seeds
    replayed = [VectorSet(name="replayed seeds", seeds=seeds)] if seeds else []
    for vectors in (*replayed, *context.spec.vector_sets):
        yield from _run(context, vectors)


def _run(context: Context, vectors: VectorSet) -> list[Evidence]:
    try:
        with program_for(context, vectors) as harness:
            found = list(run_vector_set(context, harness, vectors, context.budget.cycles))
    except Skipped as skipped:  # Its messages may be longer than the board has room for.
        return [_not_counted(vectors, skipped.finding.message)]
    # A seed's answers are the reference's own, so they are never in doubt.
    certain = [one for one in found if not isinstance(one, Finding) or one.seed]
    if certain != found and _reference_fails(context, vectors):
        reason = "The reference fails it too, so it is wrong or of another variant of the scheme."
        return [*certain, _not_counted(vectors, reason)]
    return found


def _not_counted(vectors: VectorSet, reason: str) -> Finding:
    message = f"The vector set {vectors.name} does not count. {reason}"
    return Finding(kind=FindingKind.VECTOR_SET_UNUSED, message=message)


def _reference_fails(context: Context, vectors: VectorSet) -> bool:
    tree, oracle = context.oracles.reference, context.oracle
    if tree is None or oracle is None:
        return False
    spec = context.spec.model_copy(update={"options": JobOptions(), "scheme": oracle.scheme})
    reference = replace(context, spec=spec, tree=tree, driver=oracle.driver)
    answers = vectors.model_copy(update={"seeds": ()})
    try:
        with program_for(reference, answers) as harness:
            return any(
                isinstance(one, Finding) for one in run_vector_set(reference, harness, answers)
            )
    except Failed:
        return True


ENTRY = RegistryEntry(Stage.KAT, _check, lambda c: not c.own_randomness, budgets.KNOWN_ANSWERS)
