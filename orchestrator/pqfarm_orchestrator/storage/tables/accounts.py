from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column, relationship

from pqfarm_orchestrator.storage.tables.base import Base, Id, Now, one_of


class Role(StrEnum):
    MEMBER = "member"
    ADMIN = "admin"


class UserRow(Base):
    __tablename__ = "users"

    id: Mapped[Id]
    name: Mapped[str] = mapped_column(unique=True)
    role: Mapped[Role] = mapped_column(one_of(Role))
    password_hash: Mapped[str | None]
    """Without one, only the user's tokens work."""
    hardware: Mapped[bool] = mapped_column(server_default="false")
    """Whether a member's code may run on physical boards. An admin's always may."""
    disabled_at: Mapped[datetime | None]
    created_at: Mapped[Now]


class BrowserSessionRow(Base):
    __tablename__ = "browser_sessions"

    secret_hash: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    expires_at: Mapped[datetime]


class InvitationRow(Base):
    """A link that works once. It makes an account, or sets the password of one that exists."""

    __tablename__ = "invitations"

    id: Mapped[Id]
    secret_hash: Mapped[str] = mapped_column(unique=True)
    note: Mapped[str]
    role: Mapped[Role] = mapped_column(one_of(Role))
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    expires_at: Mapped[datetime]
    inviter_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    """The admin who made it. One that was made from a shell has none."""
    inviter_unknown: Mapped[bool] = mapped_column(server_default="false")
    """It is older than `inviter_id`, so it may be any admin's."""

    user: Mapped[UserRow | None] = relationship(foreign_keys=[user_id])


class SignInTryRow(Base):
    """Written before the password is checked, and removed if it was right."""

    __tablename__ = "sign_in_tries"
    __table_args__ = (Index(None, "name", "made_at"), Index(None, "address", "made_at"))

    id: Mapped[Id]
    name: Mapped[str]
    address: Mapped[str]
    made_at: Mapped[Now]
