from hashlib import sha256

from sqlalchemy import func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from pqfarm.model.errors import BadInput
from pqfarm.model.recipes import RECIPE_FILE, Recipe
from pqfarm.model.sources import SourceTree
from pqfarm_orchestrator.storage.database import AdvisoryLock
from pqfarm_orchestrator.storage.tables.sources import (
    BlobRow,
    SourceFileRow,
    SourceRow,
    SourceUploadRow,
)


def keep_sources(session: Session) -> None:
    """Until the transaction ends nothing is erased, so what is found to be there stays there."""
    session.execute(select(func.pg_advisory_xact_lock_shared(AdvisoryLock.SOURCES.value)))


def store_source(session: Session, tree: SourceTree) -> str:
    """Returns the tree's hash. Storing it again changes nothing."""
    keep_sources(session)
    new_source = insert(SourceRow).values(hash=tree.hash).on_conflict_do_nothing()
    if session.scalar(new_source.returning(SourceRow.hash)) is None:
        return tree.hash
    hashes = {path: sha256(content).hexdigest() for path, content in tree.files.items()}
    blobs = {hashes[path]: content for path, content in tree.files.items()}
    session.execute(
        insert(BlobRow).on_conflict_do_nothing(),
        # In order, so that two uploads with files in common cannot deadlock.
        [{"hash": name, "content": blobs[name]} for name in sorted(blobs)],
    )
    session.execute(
        insert(SourceFileRow),
        [{"source_hash": tree.hash, "path": path, "blob_hash": hashes[path]} for path in hashes],
    )
    return tree.hash


def uploaded_by(session: Session, user_id: int | None, source_hash: str) -> bool:
    return session.get(SourceUploadRow, (source_hash, user_id)) is not None


def load_source(session: Session, source_hash: str) -> SourceTree:
    files = session.execute(
        select(SourceFileRow.path, BlobRow.content)
        .join(BlobRow)
        .where(SourceFileRow.source_hash == source_hash)
    )
    return SourceTree(files={file.path: file.content for file in files})


def load_recipe(session: Session, source_hash: str) -> Recipe:
    """One that is not valid counts as the default. It is for the job to say what is wrong."""
    content = load_file(session, source_hash, RECIPE_FILE)
    try:
        return Recipe.of(SourceTree(files={RECIPE_FILE: content})) if content else Recipe()
    except BadInput:
        return Recipe()


def load_file(session: Session, source_hash: str, path: str) -> bytes | None:
    return session.scalar(
        select(BlobRow.content)
        .join(SourceFileRow)
        .where(SourceFileRow.source_hash == source_hash, SourceFileRow.path == path)
    )
