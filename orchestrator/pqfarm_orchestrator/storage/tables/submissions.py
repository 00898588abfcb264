from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from pqfarm_orchestrator.storage.tables.accounts import UserRow
from pqfarm_orchestrator.storage.tables.base import Base, Id, Now


class SubmissionRow(Base):
    __tablename__ = "submissions"

    id: Mapped[Id]
    owner_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    licence: Mapped[str | None]
    credit: Mapped[str | None]
    published_at: Mapped[datetime | None]
    """Until then, only its owner and the admins know of it."""
    first_published_at: Mapped[datetime | None]
    """A trigger keeps it, so that a spell in private does not pass the credit to a copy."""
    created_at: Mapped[Now]

    owner: Mapped[UserRow] = relationship()
