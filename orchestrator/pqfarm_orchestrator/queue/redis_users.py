"""Gives each agent a Redis user that can only wait on the queue of one target.

Redis forgets its users when it restarts. So a user is derived from the agent's token, and made
again for as long as that token is good.
"""

import hmac
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from redis import Redis, RedisError
from sqlalchemy import ColumnElement, any_, select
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
    password: str
    target: str


def grant_redis_user(
    session: Session, redis_url: str, token_id: int | None, target: str, address: str | None
) -> str:
    """The URL for the agent. `address` is where it reaches Redis, if not where we do."""
    users = _users(session, TokenRow.id == token_id, BoardRow.target == target)
    if not users:
        raise NotFound(f"This token has no board of {target}.")
    ((name, user),) = users.items()
    own, outside = urlsplit(redis_url), urlsplit(address or redis_url)
    if not outside.hostname:
        raise Conflict("This farm's Redis is on a local socket. Set PQFARM_REDIS_URL.")
    # If Redis is down, `sync_redis_users` makes the user later, while the agent keeps trying.
    with suppress(RedisError), _connect(redis_url) as redis:
        _make(redis, name, user)
    place = outside.netloc.rpartition("@")[2]
    return f"{outside.scheme}://{name}:{user.password}@{place}{own.path}"


def sync_redis_users(session: Session, redis_url: str) -> None:
    with _connect(redis_url) as redis:
        # Before the database, or a user that is granted in between would be removed.
        present = {name for name in redis.acl_users() if name.startswith(_PREFIX)}
        wanted = _users(session)
        for name in present - set(wanted):
            redis.acl_deluser(name)
        for name in set(wanted) - present:
            _make(redis, name, wanted[name])


def _users(session: Session, *conditions: ColumnElement[bool]) -> dict[str, _User]:
    served = (
        select(TokenRow.secret_hash, BoardRow.target)
        .join(BoardRow, BoardRow.token_id == TokenRow.id)
        .where(TokenRow.revoked_at.is_(None), *conditions)
        .where(TokenRow.targets.is_(None) | (BoardRow.target == any_(TokenRow.targets)))
    )
    users = {}
    for secret_hash, target in session.execute(served):
        digest = hmac.new(secret_hash.encode(), target.encode(), "sha512").hexdigest()
        users[_PREFIX + digest[:16]] = _User(digest[64:], target)
    return users


def _connect(redis_url: str) -> Redis:
    return Redis.from_url(redis_url, decode_responses=True, socket_timeout=5)


def _make(redis: Redis, name: str, user: _User) -> None:
    queue = queue_name(user.target)
    # Kombu keeps a list for each priority, under the queue's name and this separator.
    keys = (queue, f"{queue}\x06\x16*", f"_kombu.binding*.{queue}")
    commands = [f"+{command}" for command in _COMMANDS]
    passwords = [f"+{user.password}"]
    redis.acl_setuser(name, True, reset=True, passwords=passwords, keys=keys, commands=commands)
