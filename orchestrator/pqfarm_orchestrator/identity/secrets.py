"""Random secrets, of which only the hashes are kept, and text that is sealed under one."""

import hmac
from base64 import urlsafe_b64encode
from datetime import timedelta
from hashlib import sha256
from secrets import token_urlsafe

from cryptography.fernet import Fernet
from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from pqfarm_orchestrator.storage.tables.accounts import SealedTextRow


def new_secret() -> str:
    return token_urlsafe(32)


def hash_secret(secret: str) -> str:
    # 256 random bits cannot be guessed, so a slow password hash would add nothing.
    return sha256(secret.encode()).hexdigest()


def seal(session: Session, secret: str, text: str, lifetime: timedelta) -> None:
    """Keeps text for a browser to come back for, unreadable in the database and in a backup.

    `secret` must be too random to guess, since nothing slows a guesser down.
    """
    expired = select(SealedTextRow.secret_hash).where(SealedTextRow.expires_at <= func.now())
    unclaimed = expired.with_for_update(skip_locked=True)
    session.execute(delete(SealedTextRow).where(SealedTextRow.secret_hash.in_(unclaimed)))
    ciphertext = _cipher(secret).encrypt(text.encode())
    session.merge(
        SealedTextRow(
            secret_hash=hash_secret(secret), ciphertext=ciphertext, expires_at=func.now() + lifetime
        )
    )


def unseal(session: Session, secret: str) -> str | None:
    ciphertext = session.scalar(
        select(SealedTextRow.ciphertext).where(
            SealedTextRow.secret_hash == hash_secret(secret), SealedTextRow.expires_at > func.now()
        )
    )
    return _cipher(secret).decrypt(ciphertext).decode() if ciphertext else None


def _cipher(secret: str) -> Fernet:
    return Fernet(urlsafe_b64encode(hmac.digest(secret.encode(), b"sealing", "sha256")))
