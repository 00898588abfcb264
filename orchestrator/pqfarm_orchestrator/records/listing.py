"""A page of submissions, newest first, each with a tally of its jobs."""

from collections import Counter, defaultdict

from sqlalchemy import select
from sqlalchemy.orm import Session, joinedload

from pqfarm.model.results import Verdict
from pqfarm.wire.submissions import SubmissionSummary
from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.identity.visibility import kept_by, visible_to
from pqfarm_orchestrator.records.results import cancelled_among
from pqfarm_orchestrator.storage.tables.jobs import NOT_NIGHTLY, JobRow, SubmissionRow
from pqfarm_orchestrator.storage.tables.results import ResultRow

PAGE_SIZE = 50


def list_submissions(
    session: Session, caller: Caller, before: int | None, everyones: bool
) -> list[SubmissionSummary]:
    newest = (
        select(SubmissionRow)
        .where(visible_to(caller) if everyones else kept_by(caller))
        .options(joinedload(SubmissionRow.owner))
        .order_by(SubmissionRow.id.desc())
        .limit(PAGE_SIZE)
    )
    rows = session.scalars(newest.where(SubmissionRow.id < before) if before else newest).all()
    names: dict[int, list[str]] = defaultdict(list)
    tallies: dict[int, Counter[str]] = defaultdict(Counter)
    jobs = session.execute(
        select(JobRow.id, JobRow.submission_id, JobRow.scheme, JobRow.implementation, JobRow.state)
        .add_columns(ResultRow.verdict)
        .outerjoin(ResultRow, ResultRow.job_id == JobRow.id)
        .where(JobRow.submission_id.in_([row.id for row in rows]), NOT_NIGHTLY)
        .order_by(JobRow.id)
    ).all()
    cancelled = cancelled_among(session, [job.id for job in jobs if job.verdict is Verdict.ERROR])
    cancellations = Counter(job.submission_id for job in jobs if job.id in cancelled)
    for job in jobs:
        names[job.submission_id].append(f"{job.scheme}/{job.implementation}")
        tallies[job.submission_id][job.verdict or job.state] += 1
    return [
        SubmissionSummary(
            id=row.id,
            owner=row.owner.name,
            created_at=row.created_at,
            published_at=row.published_at,
            implementations=tuple(dict.fromkeys(names[row.id])),
            jobs=tallies[row.id],
            cancelled=cancellations[row.id],
        )
        for row in rows
    ]
