"""What an attempt leaves beside its result: its programs and its log."""

from datetime import timedelta
from itertools import groupby

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from pqfarm.model.errors import BadInput
from pqfarm.wire.leases import MAX_LOG, Artifacts
from pqfarm.wire.submissions import Artifact
from pqfarm_orchestrator.refusals import NotFound
from pqfarm_orchestrator.settings import Retention
from pqfarm_orchestrator.storage.tables.boards import HealthCheckRow
from pqfarm_orchestrator.storage.tables.jobs import ArtifactRow, AttemptRow, LogChunkRow
from pqfarm_orchestrator.storage.tables.results import ResultRow
from pqfarm_orchestrator.storage.text import storable_text


def store_artifacts(session: Session, job_id: int, artifacts: Artifacts) -> None:
    """They replace those of an earlier attempt."""
    session.execute(delete(ArtifactRow).filter_by(job_id=job_id))
    session.add_all(
        ArtifactRow(job_id=job_id, name=name, content=content)
        for name, content in artifacts.files.items()
    )


def list_artifacts(session: Session, job_id: int) -> list[Artifact]:
    found = select(ArtifactRow.name, func.length(ArtifactRow.content)).filter_by(job_id=job_id)
    rows = session.execute(found.order_by(ArtifactRow.name))
    return [Artifact(name=name, size=size) for name, size in rows]


def read_artifact(session: Session, job_id: int, name: str) -> bytes:
    content = session.scalar(select(ArtifactRow.content).filter_by(job_id=job_id, name=name))
    if content is None:
        raise NotFound(f"Job {job_id} has no file called {name}.")
    return content


def append_log(session: Session, attempt: AttemptRow, offset: int, text: str) -> None:
    """A log arrives in pieces, some of them twice."""
    stored = attempt.log_length
    if text and offset > stored:
        raise BadInput(f"The log has {stored} characters, so it cannot go on from {offset}.")
    if new := storable_text(text[stored - offset :][: MAX_LOG - stored]):
        session.add(LogChunkRow(job_id=attempt.job_id, fence=attempt.fence, start=stored, text=new))
        attempt.log_length += len(new)


def read_log(session: Session, job_id: int) -> str:
    """The logs of all attempts. Each after the first has a heading."""
    chunks = session.scalars(
        select(LogChunkRow)
        .where(LogChunkRow.job_id == job_id)
        .order_by(LogChunkRow.fence, LogChunkRow.start)
    )
    parts = []
    for fence, of_attempt in groupby(chunks, lambda chunk: chunk.fence):
        if fence > 1:
            parts.append(f"\n=== attempt {fence} ===\n")
        parts.extend(chunk.text for chunk in of_attempt)
    return "".join(parts)


def remove_the_expired(session: Session, retention: Retention) -> None:
    """Results, samples and sources are never removed."""
    of_jobs = (LogChunkRow, retention.keep_logs_days), (ArtifactRow, retention.keep_artifacts_days)
    for table, days in of_jobs:
        if days:
            ended = ResultRow.created_at < func.now() - timedelta(days)
            session.execute(delete(table).where(table.job_id == ResultRow.job_id, ended))
    if days := retention.keep_logs_days:
        old = HealthCheckRow.created_at < func.now() - timedelta(days)
        session.execute(delete(HealthCheckRow).where(old))
