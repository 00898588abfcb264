"""Who has uploaded which sources, and their removal once nothing needs them."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import timedelta

from sqlalchemy import ColumnElement, delete, exists, func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from pqfarm.model.sources import SourceTree
from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.records.quotas import require_room
from pqfarm_orchestrator.records.sources import store_source, uploaded_by
from pqfarm_orchestrator.storage.database import AdvisoryLock
from pqfarm_orchestrator.storage.tables.jobs import JobRow, SubmissionRow
from pqfarm_orchestrator.storage.tables.sources import (
    BlobRow,
    SourceFileRow,
    SourceRow,
    SourceUploadRow,
)

_UNSUBMITTED_KEPT_FOR = timedelta(days=1)


def accept_uploads(session: Session, caller: Caller, trees: Sequence[SourceTree]) -> None:
    sizes = {tree.hash: sum(map(len, tree.files.values())) for tree in trees}
    new = (size for name, size in sizes.items() if not uploaded_by(session, caller.user_id, name))
    require_room(session, caller, size=sum(new))
    for tree in trees:
        upload = insert(SourceUploadRow).values(
            source_hash=store_source(session, tree), user_id=caller.user_id, size=sizes[tree.hash]
        )
        session.execute(
            upload.on_conflict_do_update(
                index_elements=["source_hash", "user_id"], set_={"uploaded_at": func.now()}
            )
        )


def forget_sources(session: Session, user_id: int, hashes: Collection[str]) -> None:
    """Those of them that none of the user's remaining jobs use."""
    theirs = SourceUploadRow.user_id == user_id
    _forget_unused(session, theirs & SourceUploadRow.source_hash.in_(hashes))


def forget_unsubmitted(session: Session) -> None:
    _forget_unused(session, SourceUploadRow.uploaded_at < func.now() - _UNSUBMITTED_KEPT_FOR)


def _forget_unused(session: Session, among: ColumnElement[bool]) -> None:
    in_use = (
        select(JobRow.id)
        .join(SubmissionRow, SubmissionRow.id == JobRow.submission_id)
        .where(SubmissionRow.owner_id == SourceUploadRow.user_id)
        .where(SourceUploadRow.source_hash.in_((JobRow.source_hash, JobRow.baseline_hash)))
    )
    unused = among & ~in_use.exists()
    if not session.scalar(select(SourceUploadRow.user_id).where(unused).limit(1)):
        return
    session.execute(select(func.pg_advisory_xact_lock(AdvisoryLock.SOURCES.value)))
    forgotten = delete(SourceUploadRow).where(unused).returning(SourceUploadRow.source_hash)
    for source_hash in set(session.scalars(forgotten)):
        # The foreign keys know best whether anything else still needs the tree.
        with suppress(IntegrityError), session.begin_nested():
            _erase(session, source_hash)


def _erase(session: Session, source_hash: str) -> None:
    files = select(SourceFileRow.blob_hash).filter_by(source_hash=source_hash)
    blobs = session.scalars(files).all()
    session.execute(delete(SourceRow).filter_by(hash=source_hash))
    shared = exists().where(SourceFileRow.blob_hash == BlobRow.hash)
    session.execute(delete(BlobRow).where(BlobRow.hash.in_(blobs), ~shared))
