"""Passwords, kept as Argon2id hashes."""

import unicodedata
from threading import BoundedSemaphore

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from pqfarm.model.errors import BadInput

MIN_LENGTH = 10
MAX_LENGTH = 1_000

_hasher = PasswordHasher()
_memory_to_spare = BoundedSemaphore(4)  # Each hash takes 64 MiB.


def hash_password(password: str) -> str:
    if not MIN_LENGTH <= len(password) <= MAX_LENGTH:
        raise BadInput(f"A password must have from {MIN_LENGTH} to {MAX_LENGTH:,} characters.")
    with _memory_to_spare:
        return _hasher.hash(_as_meant(password))


def is_right(password: str, password_hash: str | None) -> bool:
    with _memory_to_spare:
        if password_hash is None:
            _hasher.hash(password)  # So that the time taken does not tell who has an account.
            return False
        try:
            return _hasher.verify(password_hash, _as_meant(password))
        except VerificationError:
            return False


def _as_meant(password: str) -> str:
    """Keyboards differ in how they send an accented letter."""
    return unicodedata.normalize("NFKC", password)
