"""Ties a provider's identities to accounts. A name or an e-mail address never does."""

import re

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from pqfarm_orchestrator.identity.people import as_name, create_user
from pqfarm_orchestrator.identity.providers import OutsideIdentity
from pqfarm_orchestrator.refusals import Conflict
from pqfarm_orchestrator.storage.tables.accounts import IdentityRow, Role, UserRow

# A guest's name stands beside what they publish, and these would pass for the farm's own.
_RESERVED = ("admin", "administrator", "agent", "bundled", "farm", "pqfarm", "root")


def user_of(session: Session, identity: OutsideIdentity) -> UserRow | None:
    linked = select(UserRow).join(IdentityRow)
    return session.scalar(linked.filter_by(issuer=identity.issuer, subject=identity.subject))


def suggested_name(identity: OutsideIdentity) -> str:
    """Without the domain, since some providers call people by their e-mail addresses."""
    return "-".join(re.findall(r"[a-z0-9._]+", as_name(identity.name).partition("@")[0]))[:40]


def create_guest(session: Session, identity: OutsideIdentity, typed_name: str) -> UserRow:
    if as_name(typed_name) in _RESERVED:
        raise Conflict(f"The name {as_name(typed_name)} is taken.")
    user = create_user(session, typed_name, Role.GUEST)
    link(session, identity, user.id)
    return user


def link(session: Session, identity: OutsideIdentity, user_id: int | None) -> None:
    new = insert(IdentityRow).values(user_id=user_id, **identity.model_dump())
    if not session.scalar(new.on_conflict_do_nothing().returning(IdentityRow.id)):
        raise Conflict("That sign-in belongs to an account on this farm already.")


def unlink(session: Session, user_id: int | None, identity_id: int) -> None:
    # Locked, or two tabs could each remove one of the last two.
    user = session.get_one(UserRow, user_id, with_for_update={"key_share": True})
    if found := next((one for one in user.identities if one.id == identity_id), None):
        if user.password_hash is None and len(user.identities) == 1:
            raise Conflict("That is your only way to sign in, so it stays.")
        session.delete(found)
