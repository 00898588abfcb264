"""Gives each agent a Redis user that can only wait on the queue of one target.

Redis forgets its users when it restarts. So a user is derived from the agent's token, and made
again for as long as that token is good.
"""

import hmac
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from redis import Redis, RedisError
from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from pqfarm.wire.broker import queue_name
from pqfarm_orchestrator.refusals import Conflict, NotFound
from pqfarm_orchestrator.storage.tables.accounts import TokenRow
from pqfarm_orchestrator.storage.tables.boards import BoardRow

_PREFIX = "pqfarm-agent-"
# What Celery's consumer sends. It cannot publish, so it cannot make another board run anything.
_COMMANDS = ("ping", "hello", "select", "brpop", "llen", "sadd", "multi", "exec", "exists")


@dataclass(frozen=True)
class _User:
    name: str
    password: str
    target: str


class RedisUsers:
    def __init__(self, redis_url: str) -> None:
        self._url = redis_url

    def grant(
        self, session: Session, token_id: int | None, target: str, address: str | None
    ) -> str:
        """The URL for the agent. `address` is where it reaches Redis, if not where we do."""
        users = self._users(session, TokenRow.id == token_id, BoardRow.target == target)
        if not users:
            raise NotFound(f"This token has no board of {target}.")
        (user,) = users.values()
        own, outside = urlsplit(self._url), urlsplit(address or self._url)
        if not outside.hostname:
            raise Conflict("This farm's Redis is on a local socket. Set PQFARM_REDIS_URL.")
        # If Redis is down, `keep_in_step` makes the user later, while the agent keeps trying.
        with suppress(RedisError), self._connect() as redis:
            _make(redis, user)
        place = outside.netloc.rpartition("@")[2]
        return f"{outside.scheme}://{user.name}:{user.password}@{place}{own.path}"

    def keep_in_step(self, session: Session) -> None:
        with self._connect() as redis:
            # Before the database, or a user that is granted in between would be removed.
            present = {name for name in redis.acl_users() if name.startswith(_PREFIX)}
            wanted = self._users(session)
            for name in present - set(wanted):
                redis.acl_deluser(name)
            for name in set(wanted) - present:
                _make(redis, wanted[name])

    def _users(self, session: Session, *conditions: ColumnElement[bool]) -> dict[str, _User]:
        served = (
            select(TokenRow.secret_hash, BoardRow.target)
            .join(BoardRow, BoardRow.token_id == TokenRow.id)
            .where(TokenRow.revoked_at.is_(None), *conditions)
        )
        users = {}
        for secret_hash, target in session.execute(served):
            digest = hmac.new(secret_hash.encode(), target.encode(), "sha512").hexdigest()
            user = _User(_PREFIX + digest[:16], digest[64:], target)
            users[user.name] = user
        return users

    def _connect(self) -> Redis:
        return Redis.from_url(self._url, decode_responses=True, socket_timeout=5)


def _make(redis: Redis, user: _User) -> None:
    queue = queue_name(user.target)
    # Kombu keeps a list for each priority, under the queue's name and this separator.
    keys = (queue, f"{queue}\x06\x16*", f"_kombu.binding*.{queue}")
    commands = [f"+{command}" for command in _COMMANDS]
    passwords = [f"+{user.password}"]
    redis.acl_setuser(
        user.name, True, reset=True, passwords=passwords, keys=keys, commands=commands
    )
