"""The vector sets that come with a job. A wrong set must not fail a right implementation."""

from dataclasses import replace

from pqfarm.model.findings import FindingKind
from pqfarm.model.jobs import JobOptions
from pqfarm.model.results import Finding
from pqfarm.model.vectors import VectorSet
from pqfarm_agents.checks.vector_sets import program_for, run_vector_set
from pqfarm_agents.session.trial import Trial
from pqfarm_agents.system.outcomes import Failed, Skipped


def run_added_set(trial: Trial, vectors: VectorSet) -> list[Finding]:
    try:
        with program_for(trial, vectors) as harness:
            findings = run_vector_set(trial, harness, vectors, trial.plan.kat.cycles)
    except Skipped as skipped:  # Its messages may be longer than the board has room for.
        return [_not_counted(vectors, skipped.finding.message)]
    # A seed's answers are the reference's own, so they are never in doubt.
    doubtful = any(finding.seed is None for finding in findings)
    if doubtful and _reference_fails(trial, vectors):
        reason = "The reference fails it too, so it is wrong or of another variant of the scheme."
        return [*(one for one in findings if one.seed), _not_counted(vectors, reason)]
    return findings


def _not_counted(vectors: VectorSet, reason: str) -> Finding:
    message = f"The vector set {vectors.name} does not count. {reason}"
    return Finding(kind=FindingKind.VECTOR_SET_UNUSED, message=message)


def _reference_fails(trial: Trial, vectors: VectorSet) -> bool:
    if trial.reference is None or trial.oracle is None:
        return False
    of_reference = replace(
        trial,
        spec=trial.spec.model_copy(update={"options": JobOptions()}),
        tree=trial.reference,
        scheme=trial.oracle.scheme,
        driver=trial.oracle.driver,
        labels={},
        vector_reports=[],
    )
    answers = vectors.model_copy(update={"seeds": ()})
    try:
        with program_for(of_reference, answers) as harness:
            return bool(run_vector_set(of_reference, harness, answers))
    except Failed:
        return True
