"""Tables that others published, which are shown beside the farm's own and never among them."""

from sqlalchemy import delete, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from pqfarm.catalogue.schemes import catalogue
from pqfarm.catalogue.targets import targets
from pqfarm.model.errors import BadInput
from pqfarm.model.results import Source
from pqfarm.model.schemes import Standing
from pqfarm.reports.table import Origin, PublishedFigures, Row, Table
from pqfarm_orchestrator.refusals import NotFound
from pqfarm_orchestrator.storage.tables.leaderboard import PublishedTableRow


def store_published(session: Session, name: str, figures: PublishedFigures) -> Table:
    """It takes the place of any table of that name."""
    if name in targets():
        raise BadInput(f"{name} is a target of this farm. Give the table another name.")
    origin = Origin(
        name=name,
        source=Source.PUBLISHED,
        description=figures.description,
        clock_hz=figures.clock_hz,
    )
    table = Table(origin=origin, rows=tuple(_as_published(name, row) for row in figures.rows))
    document = table.model_dump(mode="json", exclude_defaults=True)
    new = insert(PublishedTableRow).values(name=name, document=document)
    session.execute(new.on_conflict_do_update(index_elements=["name"], set_={"document": document}))
    return table


def remove_published(session: Session, name: str) -> None:
    removal = delete(PublishedTableRow).filter_by(name=name).returning(PublishedTableRow.name)
    if session.scalar(removal) is None:
        raise NotFound(f"There is no published table called {name}.")


def published_names(session: Session) -> list[str]:
    return list(session.scalars(select(PublishedTableRow.name).order_by(PublishedTableRow.name)))


def published_tables(session: Session, name: str | None = None) -> list[Table]:
    documents = select(PublishedTableRow.document).order_by(PublishedTableRow.name)
    chosen = documents.filter_by(name=name) if name else documents
    return [Table.model_validate(document) for document in session.scalars(chosen)]


def _as_published(name: str, row: Row) -> Row:
    """Only a standard's name is sure to mean the same version to others as it does here."""
    kept = {field: getattr(row, field) for field in ("scheme", "implementation", "kind", "size")}
    kept |= {"id": f"{name}/{row.name}", "operations": row.operations}
    known = catalogue().get(row.scheme)
    if known and known.scheme.standing is Standing.STANDARD:
        kept |= {fact: getattr(known.scheme, fact) for fact in ("standing", "nist_level", "sizes")}
    return Row(**kept)
