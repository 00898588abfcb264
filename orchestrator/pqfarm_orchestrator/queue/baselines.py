"""Spares an agent the work of measuring a base that is on record."""

from sqlalchemy.orm import Session

from pqfarm.model.jobs import JobSpec
from pqfarm_orchestrator.records.results import load_results


def with_base_result(session: Session, spec: JobSpec) -> JobSpec:
    """Done as the job is claimed, since the base's job may have been ahead of it in the queue."""
    baseline = spec.baseline
    if not (baseline and baseline.job_id):
        return spec
    if not (result := load_results(session, [baseline.job_id]).get(baseline.job_id)):
        return spec
    alone = result.model_copy(update={"comparison": None})
    return spec.model_copy(update={"baseline": baseline.model_copy(update={"result": alone})})
