from datetime import datetime

from sqlalchemy import CheckConstraint
from sqlalchemy.orm import Mapped, mapped_column

from pqfarm_orchestrator.storage.tables.base import Base


class UptimeRow(Base):
    """The stretch of time for which some orchestrator has been there to take heartbeats."""

    __tablename__ = "uptime"
    __table_args__ = (CheckConstraint("id = 1", "one_row"),)

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    since: Mapped[datetime]
    until: Mapped[datetime]
