from datetime import datetime
from uuid import UUID

from sqlalchemy import ARRAY, ForeignKey, Index, Text, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from pqfarm.wire.lab import Cause, Health, RecoveryStep
from pqfarm_orchestrator.storage.tables.base import BaseRow, Id, Now, one_of


class BoardRow(BaseRow):
    """Names are private to a token, so one agent cannot pose as another's board."""

    __tablename__ = "boards"
    __table_args__ = (UniqueConstraint("token_id", "name"),)

    id: Mapped[Id]
    token_id: Mapped[int] = mapped_column(ForeignKey("tokens.id"))
    name: Mapped[str]
    target: Mapped[str]
    seen_at: Mapped[Now]
    online_until: Mapped[Now]
    version: Mapped[str | None]
    cpu_flags: Mapped[list[str]] = mapped_column(ARRAY(Text), server_default="{}")
    health: Mapped[Health] = mapped_column(one_of(Health), server_default=Health.UNKNOWN.value)
    note: Mapped[str | None]
    """Why its last check failed."""
    fit_at: Mapped[datetime | None]
    """When it was last known to be in good health, and not drained."""
    drained_at: Mapped[datetime | None]
    retired_at: Mapped[datetime | None]
    """The row stays, since attempts name it. A board that reports again is back."""
    checks_asked: Mapped[int] = mapped_column(server_default="0")


class HealthCheckRow(BaseRow):
    __tablename__ = "health_checks"
    __table_args__ = (Index(None, "board_id", "created_at"),)

    id: Mapped[UUID] = mapped_column(primary_key=True)
    board_id: Mapped[int] = mapped_column(ForeignKey("boards.id"))
    created_at: Mapped[Now]
    cause: Mapped[Cause] = mapped_column(one_of(Cause))
    step: Mapped[RecoveryStep] = mapped_column(one_of(RecoveryStep, "step"))
    passed: Mapped[bool]
    cycles: Mapped[int | None]
    message: Mapped[str]
