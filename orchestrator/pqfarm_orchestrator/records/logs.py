"""An attempt's log arrives in pieces, some of them twice."""

from itertools import groupby

from sqlalchemy import select
from sqlalchemy.orm import Session

from pqfarm.model.errors import BadInput
from pqfarm.wire.leases import MAX_LOG
from pqfarm_orchestrator.storage.tables.jobs import AttemptRow, LogChunkRow
from pqfarm_orchestrator.storage.text import storable_text


def append_log(session: Session, attempt: AttemptRow, offset: int, text: str) -> None:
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
