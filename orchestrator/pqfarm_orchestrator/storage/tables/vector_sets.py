from typing import Any

from sqlalchemy import ARRAY, Text
from sqlalchemy.orm import Mapped, mapped_column

from pqfarm_orchestrator.storage.tables.base import Base, Now


class VectorSetRow(Base):
    __tablename__ = "vector_sets"

    scheme: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    document: Mapped[dict[str, Any]] = mapped_column(deferred=True)
    """The records and calls of a `VectorSet`."""
    cases: Mapped[int]
    size: Mapped[int]
    seeds: Mapped[list[str]] = mapped_column(ARRAY(Text))
    changed_at: Mapped[Now]
