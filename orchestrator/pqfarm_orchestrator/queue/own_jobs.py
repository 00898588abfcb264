"""Jobs that the farm queues of its own accord, to measure stored sources again."""

from sqlalchemy.orm import Session

from pqfarm.catalogue.schemes import catalogue
from pqfarm.catalogue.targets import targets
from pqfarm.model.jobs import JobSpec
from pqfarm.wire.submissions import LOW_PRIORITY
from pqfarm_orchestrator.queue.references import preferring
from pqfarm_orchestrator.queue.submissions import bundled_implementation, reference_of
from pqfarm_orchestrator.queue.turns import queue_jobs
from pqfarm_orchestrator.storage.tables.jobs import JobRow, SubmissionRow


def queue_own_job(
    session: Session, submission_id: int, spec: JobSpec, priority: int = LOW_PRIORITY
) -> JobRow:
    """It is no part of its submission's report, quota or commit."""
    (job,) = queue_jobs(session, session.get_one(SubmissionRow, submission_id), [spec], priority)
    job.nightly = True
    return job


def current_spec(session: Session, job: JobRow, bundled: bool) -> JobSpec | None:
    """With this release's manifest and bundled sources. None if it has dropped what is needed."""
    spec, known = job.read_spec(), catalogue().get(job.scheme)
    if job.target not in targets():
        return None
    implementation = spec.implementation
    if bundled:
        if not known or implementation.name not in known.names:
            return None
        implementation = bundled_implementation(session, job.scheme, implementation.name)
    scheme = known.scheme if known else spec.scheme
    current = {"scheme": scheme, "implementation": implementation, "baseline": None}
    return preferring(reference_of(session, scheme), spec.model_copy(update=current))
