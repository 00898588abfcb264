from collections.abc import Iterable

from sqlalchemy import func, select
from sqlalchemy.orm import Session, undefer

from pqfarm.model.errors import BadInput
from pqfarm.model.schemes import Scheme
from pqfarm.model.vectors import MAX_SEEDS, VectorSet
from pqfarm.vectors.files import read_vectors
from pqfarm.wire.vector_sets import NewVectorSet, StoredVectorSet
from pqfarm_orchestrator.refusals import Conflict, NotFound, TooLarge
from pqfarm_orchestrator.storage.tables.references import VectorSetRow

MAX_BYTES_A_SCHEME = 32 * 2**20
"""Every claim of one of its jobs carries them all."""

_FROM_FILES = {"records", "calls"}


def sets_for(session: Session, scheme_id: str) -> tuple[VectorSet, ...]:
    rows = session.scalars(
        select(VectorSetRow)
        .filter_by(scheme=scheme_id)
        .options(undefer(VectorSetRow.document))
        .order_by(VectorSetRow.name)
    )
    return tuple(VectorSet(name=row.name, seeds=tuple(row.seeds), **row.document) for row in rows)


def list_sets(session: Session) -> tuple[StoredVectorSet, ...]:
    rows = session.scalars(select(VectorSetRow).order_by(VectorSetRow.scheme, VectorSetRow.name))
    return tuple(map(_describe, rows))


def add_set(session: Session, scheme: Scheme, new: NewVectorSet) -> StoredVectorSet:
    """Seeds may join a set that exists. Files never replace what one holds."""
    if not (new.files or new.seeds):
        raise BadInput("A vector set needs a file or a seed.")
    if new.files:
        _store_file(session, scheme, new)
    return add_seeds(session, scheme.id, new.name, new.seeds)


def add_seeds(session: Session, scheme_id: str, name: str, seeds: Iterable[str]) -> StoredVectorSet:
    """Makes the set if there is none, and keeps each seed once."""
    row = _locked_row(session, scheme_id, name)
    row.seeds = list(dict.fromkeys([*row.seeds, *seeds]))
    if len(row.seeds) > MAX_SEEDS:
        raise BadInput(f"A set holds at most {MAX_SEEDS:,} seeds. Give these another name.")
    row.changed_at = func.now()
    session.flush()
    return _describe(row)


def remove_set(session: Session, scheme_id: str, name: str) -> StoredVectorSet:
    if (row := session.get(VectorSetRow, (scheme_id, name), with_for_update=True)) is None:
        raise NotFound(f"{scheme_id} has no vector set named {name}.")
    session.delete(row)
    return _describe(row)


def _store_file(session: Session, scheme: Scheme, new: NewVectorSet) -> None:
    file = read_vectors(new.files)
    if file.is_request:
        raise BadInput(f"{file.name} has no answers. `pqfarm kat` can write its .rsp.")
    vectors = file.for_scheme(scheme)
    size = len(vectors.model_dump_json(include=_FROM_FILES))
    row = _locked_row(session, scheme.id, new.name)
    if row.cases:
        raise Conflict(f"{scheme.id} has a set named {new.name}. Remove it, or use another name.")
    held = sum(session.scalars(select(VectorSetRow.size).filter_by(scheme=scheme.id)))
    if held + size > MAX_BYTES_A_SCHEME:
        limit = f"{MAX_BYTES_A_SCHEME >> 20} MiB"
        raise TooLarge(f"With {file.name}, the sets of {scheme.id} would be past {limit}.")
    row.document = vectors.model_dump(mode="json", include=_FROM_FILES)
    row.cases, row.size = vectors.cases, size
    session.flush()


def _locked_row(session: Session, scheme_id: str, name: str) -> VectorSetRow:
    """The lock is on the scheme, as its sets share one limit."""
    session.execute(select(func.pg_advisory_xact_lock(func.hashtext(f"vectors {scheme_id}"))))
    row = session.get(VectorSetRow, (scheme_id, name), populate_existing=True)
    if row is None:
        row = VectorSetRow(scheme=scheme_id, name=name, document={}, cases=0, size=0, seeds=[])
        session.add(row)
    return row


def _describe(row: VectorSetRow) -> StoredVectorSet:
    return StoredVectorSet.model_validate(row, from_attributes=True)
