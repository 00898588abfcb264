"""Links that work once: the way to a member's account, or to a new password."""

from datetime import timedelta

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from pqfarm.model.errors import BadInput
from pqfarm_orchestrator.identity.people import create_user, set_password
from pqfarm_orchestrator.identity.secrets import hash_secret, new_secret
from pqfarm_orchestrator.identity.signing_in import end_lockout
from pqfarm_orchestrator.refusals import NotFound
from pqfarm_orchestrator.storage.tables.accounts import InvitationRow, Role, UserRow

LIFETIME = timedelta(days=7)
_ADMINS = select(UserRow.id).filter_by(role=Role.ADMIN, disabled_at=None)
# An admin's links go when the admin does. This also holds for one made at that very moment.
_IS_OPEN = (InvitationRow.expires_at > func.now()) & (
    InvitationRow.inviter_id.is_(None) | InvitationRow.inviter_id.in_(_ADMINS)
)


def invite(
    session: Session,
    role: Role,
    note: str,
    inviter_id: int | None = None,
    user: UserRow | None = None,
) -> str:
    """Returns the link's path."""
    secret = new_secret()
    invitation = InvitationRow(role=role, note=note, inviter_id=inviter_id, user=user)
    invitation.secret_hash, invitation.expires_at = hash_secret(secret), func.now() + LIFETIME
    session.add(invitation)
    return f"/invitations/{secret}"


def invite_to_set_password(session: Session, user: UserRow, inviter_id: int | None = None) -> str:
    """Returns the link's path. An earlier one stops working."""
    if user.disabled_at:
        raise BadInput(f"The account {user.name} is disabled. Enable it first.")
    session.execute(delete(InvitationRow).filter_by(user_id=user.id))
    return invite(session, user.role, f"A password for {user.name}", inviter_id, user)


def list_invitations(session: Session) -> list[InvitationRow]:
    return list(session.scalars(select(InvitationRow).where(_IS_OPEN).order_by(InvitationRow.id)))


def withdraw(session: Session, invitation_id: int) -> None:
    session.execute(delete(InvitationRow).filter_by(id=invitation_id))


def find_invitation(session: Session, secret: str) -> InvitationRow:
    """Locked, so that two people with one link cannot both use it."""
    found = select(InvitationRow).filter_by(secret_hash=hash_secret(secret)).where(_IS_OPEN)
    if invitation := session.scalar(found.with_for_update()):
        return invitation
    raise NotFound("This link was used, was withdrawn or has expired. Ask an admin for a new one.")


def accept(
    session: Session, invitation: InvitationRow, name: str, password: str, address: str
) -> UserRow:
    user = invitation.user or create_user(session, name, invitation.role)
    withdraw(session, invitation.id)
    set_password(session, user, password)
    end_lockout(session, user.name, address)
    return user
