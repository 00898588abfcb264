"""What must hold of a result before it goes on record."""

from pqfarm.catalogue.targets import find_target
from pqfarm.model.errors import BadInput
from pqfarm.model.jobs import JobSpec
from pqfarm.model.results import JobResult, Verdict
from pqfarm.model.statistics import summarise

_MAX_COUNT = 2**53  # Past this a float, and so a quartile, is no longer exact.


def check_result(spec: JobSpec, result: JobResult) -> None:
    if problem := _wrong_job(spec, result) or _unfounded(spec, result) or _wrong_figures(result):
        raise BadInput(f"The result cannot be recorded: {problem}.")


def _wrong_job(spec: JobSpec, result: JobResult) -> str | None:
    source = find_target(spec.target).source
    origin = result.platform or result
    for field, claimed, expected in (
        ("scheme", result.scheme, spec.scheme.id),
        ("implementation", result.implementation, spec.implementation.name),
        ("source hash", result.source_hash, spec.implementation.source_hash),
        ("effort", result.effort, spec.options.effort),
        ("target", result.target, spec.target),
        ("source", result.source, source),
        ("platform's target", origin.target, spec.target),
        ("platform's source", origin.source, source),
    ):
        if claimed != expected:
            return f"its {field} is {claimed}, but the job's is {expected}"
    return None


def _unfounded(spec: JobSpec, result: JobResult) -> str | None:
    if result.verdict is not Verdict.PASS:
        if result.operations or result.verified:
            return "only a pass has figures or is verified"
    elif not (result.platform and result.build):
        return "a pass must name its platform and its build"
    elif set(result.operations) != set(spec.scheme.kind.operations):
        return "a pass must have figures for just the scheme's operations"
    elif {Verdict.FAIL, Verdict.ERROR} & set(result.stages.values()):
        return "a pass cannot have a stage that went wrong"
    elif result.verified and spec.reference is None:
        return "the scheme has no reference to verify against"
    return None


def _wrong_figures(result: JobResult) -> str | None:
    for operation, figures in result.operations.items():
        if not find_target(result.target).counts_cycles:
            if figures.cycles or figures.samples:
                return f"{result.target} counts no cycles"
            continue
        if not figures.samples or max(figures.samples) >= _MAX_COUNT:
            return f"{operation} must have samples, each below 2^53"
        if summarise(figures.samples) != figures.cycles:
            return f"the summary of {operation} does not follow from its samples"
    return None
