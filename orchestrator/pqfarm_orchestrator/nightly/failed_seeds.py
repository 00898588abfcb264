"""A seed that gave a wrong answer is kept, and tried on every ranked build of those sources."""

import logging
from typing import Any

from sqlalchemy import Row, insert, null, select
from sqlalchemy.orm import Session

from pqfarm.model.epoch import EPOCH
from pqfarm.model.errors import BadInput
from pqfarm.model.results import JobResult, Verdict
from pqfarm.model.vectors import VectorSet
from pqfarm_orchestrator.queue.own_jobs import current_spec, queue_own_job
from pqfarm_orchestrator.records.vector_sets import add_seeds
from pqfarm_orchestrator.storage.tables.jobs import JobRow, SubmissionRow
from pqfarm_orchestrator.storage.tables.leaderboard import STANDINGS, EntryResultRow
from pqfarm_orchestrator.storage.tables.references import VectorSetRow
from pqfarm_orchestrator.storage.tables.results import ResultRow

FAILED_SEEDS = "failed-seeds"
_OF_ANOTHER_BUILD = "a seed that another run of these sources failed"
_log = logging.getLogger(__name__)


def keep_seed(session: Session, scheme: str, seed: str) -> None:
    known = session.get(VectorSetRow, (scheme, FAILED_SEEDS))
    if known and seed in known.seeds:
        return
    try:
        with session.begin_nested():
            add_seeds(session, scheme, FAILED_SEEDS, [seed])
    except BadInput as error:
        _log.warning("Cannot keep seed %s of %s. %s", seed, scheme, error)


def follow_up_failed_seed(session: Session, row: ResultRow, result: JobResult) -> None:
    """It hears of a result after the leaderboard has, so the entry that failed has no rank."""
    seed = next((one.seed for one in result.findings if one.seed and not one.is_warning), None)
    if result.verdict is not Verdict.FAIL or seed is None:
        return
    job = session.get_one(JobRow, row.job_id)
    if job.nightly:  # Only the farm's own runs may add to what every job of the scheme must do.
        keep_seed(session, job.scheme, seed)
    ranked = select(STANDINGS).filter_by(
        source_hash=job.source_hash, scheme=job.scheme, epoch=EPOCH, obstacle=None
    )
    for entry in session.execute(ranked).all():
        measured = session.get_one(JobRow, entry.job_id)
        if job.nightly and not result.platform and _repeats(job, measured):
            _unrank(session, entry, job)
        else:
            _replay(session, measured, seed)


def _repeats(job: JobRow, measured: JobRow) -> bool:
    def what(one: JobRow) -> tuple[object, ...]:
        return one.submission_id, one.target, one.read_spec().options.build

    return what(job) == what(measured)


def _unrank(session: Session, entry: Row[Any], job: JobRow) -> None:
    """It failed on a physical board's twin, so it names no platform to be filed under."""
    submission = session.get_one(
        SubmissionRow, job.submission_id, with_for_update={"read": True}, populate_existing=True
    )
    of_job = {"job_id": job.id, "submission_id": submission.id, "source_hash": job.source_hash}
    failure = {"listed": submission.published_at is not None, "figures": null()}
    session.execute(insert(EntryResultRow).values(entry_id=entry.entry_id, **of_job, **failure))


def _replay(session: Session, measured: JobRow, seed: str) -> None:
    """Each build is given a seed once, however many others fail it."""
    if (spec := current_spec(session, measured, bundled=False)) is None:
        return
    alike = {"name": _OF_ANOTHER_BUILD, "seeds": [seed]}
    earlier = select(JobRow).where(
        JobRow.source_hash == measured.source_hash,
        JobRow.target == measured.target,
        JobRow.spec.contains({"vector_sets": [alike]}),
    )
    builds = {job.read_spec().options.build for job in session.scalars(earlier)}
    if spec.options.build not in builds:
        with_seed = spec.model_copy(update={"vector_sets": (VectorSet.model_validate(alike),)})
        queue_own_job(session, measured.submission_id, with_seed)
