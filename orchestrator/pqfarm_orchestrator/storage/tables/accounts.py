"""People, and the secrets by which they and the agents are known."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ARRAY, CheckConstraint, ForeignKey, Index, Text, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from pqfarm_orchestrator.storage.tables.base import BaseRow, Id, Now, one_of, part_of


class Role(StrEnum):
    GUEST = "guest"
    """Came in through a sign-in provider, with no admin's word."""
    MEMBER = "member"
    ADMIN = "admin"


class UserRow(BaseRow):
    __tablename__ = "users"

    id: Mapped[Id]
    name: Mapped[str] = mapped_column(unique=True)
    role: Mapped[Role] = mapped_column(one_of(Role))
    password_hash: Mapped[str | None]
    """Without one, only the user's tokens and linked identities work."""
    hardware: Mapped[bool] = mapped_column(server_default="false")
    """Whether a member's code may run on physical boards. An admin's always may."""
    disabled_at: Mapped[datetime | None]
    created_at: Mapped[Now]

    identities: Mapped[list["IdentityRow"]] = relationship(order_by="IdentityRow.id")


class IdentityRow(BaseRow):
    """An account at a sign-in provider. Only its issuer and its subject say whose it is."""

    __tablename__ = "identities"
    __table_args__ = (UniqueConstraint("issuer", "subject"),)

    id: Mapped[Id]
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    issuer: Mapped[str]
    subject: Mapped[str]
    name: Mapped[str]
    """For show. A provider may give it to someone else tomorrow."""
    created_at: Mapped[Now]


class BrowserSessionRow(BaseRow):
    __tablename__ = "browser_sessions"

    secret_hash: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    expires_at: Mapped[datetime]


class InvitationRow(BaseRow):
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
    inviter: Mapped[UserRow | None] = relationship(foreign_keys=[inviter_id])


class SignInTryRow(BaseRow):
    """Written before the password is checked, and removed if it was right."""

    __tablename__ = "sign_in_tries"
    __table_args__ = (Index(None, "name", "made_at"), Index(None, "address", "made_at"))

    id: Mapped[Id]
    name: Mapped[str]
    address: Mapped[str]
    made_at: Mapped[Now]


class Scope(StrEnum):
    SUBMIT = "submit"
    AGENT = "agent"
    ADMIN = "admin"

    def covers(self, needed: "Scope") -> bool:
        """An admin is no agent: only an agent's token can put a figure on record."""
        return self is needed or (self is Scope.ADMIN and needed is Scope.SUBMIT)


class TokenRow(BaseRow):
    __tablename__ = "tokens"
    __table_args__ = (
        UniqueConstraint("user_id", "name"),
        Index("tokens_one_name_an_agent", "name", unique=True, postgresql_where="user_id IS NULL"),
        CheckConstraint("(scope = 'agent') = (user_id IS NULL)", "only_agents_lack_a_user"),
        CheckConstraint("project_id IS NULL OR scope = 'submit'", "a_project_limits_submit"),
        CheckConstraint("targets IS NULL OR scope = 'agent'", "targets_limit_an_agent"),
    )

    id: Mapped[Id]
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    name: Mapped[str]
    scope: Mapped[Scope] = mapped_column(one_of(Scope))
    secret_hash: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[Now]
    used_at: Mapped[datetime | None]
    revoked_at: Mapped[datetime | None]
    project_id: Mapped[int | None] = part_of("projects.id")
    """The only project that it can gate and see."""
    targets: Mapped[list[str] | None] = mapped_column(ARRAY(Text))
    """The only targets whose jobs it can claim."""

    user: Mapped[UserRow | None] = relationship(lazy="joined")


class SealedTextRow(BaseRow):
    """Encrypted under a secret that a browser holds, and the farm does not."""

    __tablename__ = "sealed_texts"

    secret_hash: Mapped[str] = mapped_column(primary_key=True)
    ciphertext: Mapped[bytes]
    expires_at: Mapped[datetime] = mapped_column(index=True)
