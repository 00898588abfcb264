"""Checks a name and a password, no more often than a person would try them."""

from datetime import timedelta

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from pqfarm.model.errors import BadInput
from pqfarm_orchestrator.identity.passwords import is_right
from pqfarm_orchestrator.identity.people import as_name, find_user
from pqfarm_orchestrator.refusals import Forbidden, TooMany
from pqfarm_orchestrator.storage.database import AdvisoryLock, Database
from pqfarm_orchestrator.storage.tables.accounts import SignInTryRow, UserRow

WINDOW_MINUTES = 15
# The limit on a name alone is the widest, so that one stranger cannot lock its owner out.
TRIES_OF_A_NAME_FROM_AN_ADDRESS = 5
TRIES_FROM_AN_ADDRESS = 30
TRIES_OF_A_NAME = 100


class WrongPassword(BadInput):
    pass


def check_password(database: Database, typed_name: str, password: str, address: str) -> UserRow:
    """In transactions of its own, since a wrong try must be counted though the request fails."""
    name = as_name(typed_name)[:100]
    with database.transaction() as session:
        _count_try(session, name, address)
        user = find_user(session, name)
    if not is_right(password, user.password_hash if user else None) or user is None:
        raise WrongPassword("The name or the password is wrong.")
    with database.transaction() as session:
        session.execute(delete(SignInTryRow).filter_by(name=name, address=address))
    if user.disabled_at:
        raise Forbidden("An admin has disabled this account.")
    return user


def end_lockout(session: Session, name: str, address: str) -> None:
    """For someone whom an admin's link has vouched for."""
    theirs = (SignInTryRow.name == name) | (SignInTryRow.address == address)
    session.execute(delete(SignInTryRow).where(theirs))


def _count_try(session: Session, name: str, address: str) -> None:
    AdvisoryLock.SIGN_IN.take(session)
    forgiven = SignInTryRow.made_at < func.now() - timedelta(minutes=WINDOW_MINUTES)
    session.execute(delete(SignInTryRow).where(forgiven))
    same_name, same_address = SignInTryRow.name == name, SignInTryRow.address == address
    for alike, limit in (
        (same_name & same_address, TRIES_OF_A_NAME_FROM_AN_ADDRESS),
        (same_address, TRIES_FROM_AN_ADDRESS),
        (same_name, TRIES_OF_A_NAME),
    ):
        if session.scalars(select(func.count()).where(alike)).one() >= limit:
            raise TooMany(
                f"There have been too many wrong tries. Wait {WINDOW_MINUTES} minutes, "
                "or ask an admin for a password link."
            )
    session.add(SignInTryRow(name=name, address=address))
