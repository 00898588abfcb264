"""The random secrets behind tokens, cookies and invitations. Only their hashes are kept."""

from hashlib import sha256
from secrets import token_urlsafe


def new_secret() -> str:
    return token_urlsafe(32)


def hash_secret(secret: str) -> str:
    # 256 random bits cannot be guessed, so a slow password hash would add nothing.
    return sha256(secret.encode()).hexdigest()
