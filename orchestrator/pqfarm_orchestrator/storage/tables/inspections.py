from datetime import datetime
from typing import Any

from sqlalchemy import CheckConstraint, ForeignKey, Text
from sqlalchemy.dialects.postgresql import ARRAY, JSONB
from sqlalchemy.orm import Mapped, mapped_column, relationship

from pqfarm_orchestrator.storage.tables.base import BaseRow, Id, Now, part_of
from pqfarm_orchestrator.storage.tables.boards import BoardRow


class InspectionRow(BaseRow):
    """An upload, from its arrival until its sender has chosen what to run. It is kept for a day."""

    __tablename__ = "inspections"
    __table_args__ = (CheckConstraint("(archive IS NULL) = (outcome IS NOT NULL)", "ends_once"),)

    id: Mapped[Id]
    owner_id: Mapped[int] = part_of("users.id", index=True)
    created_at: Mapped[Now]
    request: Mapped[dict[str, Any]]
    """Without its archive."""
    archive: Mapped[bytes | None] = mapped_column(deferred=True)
    board_id: Mapped[int | None] = mapped_column(ForeignKey("boards.id", ondelete="SET NULL"))
    fence: Mapped[int] = mapped_column(server_default="0")
    """How often it has been claimed."""
    expires_at: Mapped[datetime | None]
    log: Mapped[str] = mapped_column(server_default="")
    outcome: Mapped[dict[str, Any] | None] = mapped_column(JSONB(none_as_null=True))
    held_sources: Mapped[list[str]] = mapped_column(ARRAY(Text), server_default="{}")
    """Those that it found, until they are submitted. Deleting a submission leaves them be."""

    board: Mapped[BoardRow | None] = relationship()
