from datetime import datetime
from typing import Any

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column

from pqfarm_orchestrator.storage.tables.base import BaseRow, Id, Now


class DeliveryRow(BaseRow):
    __tablename__ = "deliveries"
    __table_args__ = (Index("deliveries_due", "due_at", postgresql_where="due_at IS NOT NULL"),)

    id: Mapped[Id]
    sender: Mapped[str] = mapped_column(index=True)
    """Whose webhook it is, such as `project:12`."""
    url: Mapped[str]
    """A secret: most such addresses carry their own key."""
    body: Mapped[dict[str, Any]]
    due_at: Mapped[datetime | None]
    """Of the next try. None once it is delivered, or given up."""
    tries: Mapped[int] = mapped_column(server_default="0")
    problem: Mapped[str | None]
    """Of the last try."""
    delivered_at: Mapped[datetime | None]
    created_at: Mapped[Now]
