"""Keeps a browser signed in, by a cookie that is worth nothing without its row."""

import hmac
from datetime import timedelta

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from pqfarm_orchestrator.identity.secrets import hash_secret, new_secret
from pqfarm_orchestrator.identity.tokens import Caller
from pqfarm_orchestrator.storage.tables.accounts import BrowserSessionRow, Role, Scope, UserRow

COOKIE = "pqfarm_session"
LIFETIME = timedelta(days=30)


def open_session(session: Session, user: UserRow) -> str:
    """Returns the cookie's value."""
    session.execute(delete(BrowserSessionRow).where(BrowserSessionRow.expires_at < func.now()))
    secret = new_secret()
    session.add(
        BrowserSessionRow(
            secret_hash=hash_secret(secret), user_id=user.id, expires_at=func.now() + LIFETIME
        )
    )
    return secret


def recognise(session: Session, cookie: str) -> Caller | None:
    user = session.scalar(
        select(UserRow)
        .join(BrowserSessionRow)
        .where(
            BrowserSessionRow.secret_hash == hash_secret(cookie),
            BrowserSessionRow.expires_at > func.now(),
            UserRow.disabled_at.is_(None),
        )
    )
    if user is None:
        return None
    scope = Scope.ADMIN if user.role is Role.ADMIN else Scope.SUBMIT
    csrf = hmac.new(cookie.encode(), b"csrf", "sha256").hexdigest()
    return Caller(user.name, scope, user.id, csrf=csrf)


def close_session(session: Session, cookie: str) -> None:
    session.execute(delete(BrowserSessionRow).filter_by(secret_hash=hash_secret(cookie)))
