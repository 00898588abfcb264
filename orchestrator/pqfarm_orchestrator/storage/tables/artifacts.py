from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from pqfarm_orchestrator.storage.tables.base import Base


class ArtifactRow(Base):
    __tablename__ = "artifacts"

    job_id: Mapped[int] = mapped_column(ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    content: Mapped[bytes] = mapped_column(deferred=True)
