from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from pqfarm_orchestrator.storage.tables.base import Base


class SealedTextRow(Base):
    """Encrypted under a secret that a browser holds, and the farm does not."""

    __tablename__ = "sealed_texts"

    secret_hash: Mapped[str] = mapped_column(primary_key=True)
    ciphertext: Mapped[bytes]
    expires_at: Mapped[datetime] = mapped_column(index=True)
