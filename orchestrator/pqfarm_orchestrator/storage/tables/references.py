"""What admins have chosen to check a scheme's jobs against."""

from typing import Any

from sqlalchemy import ARRAY, ForeignKey, Text
from sqlalchemy.orm import Mapped, mapped_column

from pqfarm.model.schemes import Kind
from pqfarm_orchestrator.storage.tables.base import BaseRow, Now, one_of, part_of


class ReferenceRow(BaseRow):
    """It holds only for as long as its job's submission is published."""

    __tablename__ = "scheme_references"

    scheme: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[Kind] = mapped_column(one_of(Kind))
    implementation: Mapped[dict[str, Any]]
    source_hash: Mapped[str] = mapped_column(ForeignKey("sources.hash"))
    job_id: Mapped[int] = part_of("jobs.id")
    chosen_at: Mapped[Now]


class VectorSetRow(BaseRow):
    __tablename__ = "vector_sets"

    scheme: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    document: Mapped[dict[str, Any]] = mapped_column(deferred=True)
    """The records and calls of a `VectorSet`."""
    cases: Mapped[int]
    size: Mapped[int]
    seeds: Mapped[list[str]] = mapped_column(ARRAY(Text))
    changed_at: Mapped[Now]
