"""Connections and transactions."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from enum import IntEnum

from sqlalchemy import Connection, create_engine, func, make_url, select
from sqlalchemy.exc import ArgumentError
from sqlalchemy.orm import Session, sessionmaker

from pqfarm.model.errors import BadInput

# Whoever opens the database needs every table, since a foreign key names its own by a string.
from pqfarm_orchestrator.storage.tables import schema  # noqa: F401

PATIENCE_SECONDS = 10
"""How long anything waits for a connection."""


class AdvisoryLock(IntEnum):
    """Work that only one of a farm's processes may do at a time."""

    MIGRATE = 1
    PUBLISH = 2
    SIGN_IN = 11
    SOURCES = 12
    COMPARE_TARGETS = 13
    QUEUE_SOAKS = 21
    START_NIGHT = 17

    def take(self, session: Session | Connection) -> None:
        """Until the transaction ends."""
        session.execute(select(func.pg_advisory_xact_lock(self.value)))


class Database:
    def __init__(self, url: str, listeners: object = None) -> None:
        """Each session carries the `listeners`, for the layers above to find."""
        try:
            parsed = make_url(url)
        except (ArgumentError, ValueError):
            raise BadInput("The database URL must look like postgresql://user@host/name.") from None
        self.engine = create_engine(
            parsed.set(drivername="postgresql+psycopg"),
            pool_pre_ping=True,
            pool_size=10,
            max_overflow=10,
            pool_timeout=PATIENCE_SECONDS,
            connect_args={
                "connect_timeout": 5,
                "client_encoding": "utf8",
                # A frozen orchestrator must not hold its locks against the others for ever.
                # JIT takes far longer to compile the leaderboard's query than that takes to run.
                "options": "-c idle_in_transaction_session_timeout=60s -c timezone=UTC -c jit=off",
            },
        )
        info = {"listeners": listeners} if listeners else {}
        self._sessions = sessionmaker(self.engine, expire_on_commit=False, info=info)

    def transaction(self) -> AbstractContextManager[Session]:
        """Commits on leaving the block, unless by an exception."""
        return self._sessions.begin()

    def close(self) -> None:
        self.engine.dispose()


@contextmanager
def one_transaction(url: str) -> Iterator[Session]:
    """For a command that needs the database just once."""
    with closing(Database(url)) as database, database.transaction() as session:
        yield session
