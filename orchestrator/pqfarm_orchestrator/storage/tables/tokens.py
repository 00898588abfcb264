from datetime import datetime
from enum import StrEnum

from sqlalchemy import CheckConstraint, ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from pqfarm_orchestrator.storage.tables.accounts import UserRow
from pqfarm_orchestrator.storage.tables.base import Base, Id, Now, one_of


class Scope(StrEnum):
    SUBMIT = "submit"
    AGENT = "agent"
    ADMIN = "admin"

    def covers(self, needed: "Scope") -> bool:
        """An admin is no agent: only an agent's token can put a figure on record."""
        return self is needed or (self is Scope.ADMIN and needed is Scope.SUBMIT)


class TokenRow(Base):
    __tablename__ = "tokens"
    __table_args__ = (
        UniqueConstraint("user_id", "name"),
        Index("tokens_one_name_an_agent", "name", unique=True, postgresql_where="user_id IS NULL"),
        CheckConstraint("(scope = 'agent') = (user_id IS NULL)", "only_agents_lack_a_user"),
    )

    id: Mapped[Id]
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    name: Mapped[str]
    scope: Mapped[Scope] = mapped_column(one_of(Scope))
    secret_hash: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[Now]
    used_at: Mapped[datetime | None]
    revoked_at: Mapped[datetime | None]

    user: Mapped[UserRow | None] = relationship(lazy="joined")
