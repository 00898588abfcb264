"""Brings a database to the newest revision in `migrations/`."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from alembic.util import CommandError
from sqlalchemy.exc import OperationalError

from pqfarm.catalogue import paths
from pqfarm.model.errors import FarmError
from pqfarm_orchestrator.storage.database import AdvisoryLock, Database


@contextmanager
def alembic_config(database_url: str) -> Iterator[Config]:
    """For Alembic's commands. They run in one transaction, and one process at a time."""
    with closing(Database(database_url)) as database, database.engine.begin() as connection:
        AdvisoryLock.MIGRATE.take(connection)
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(paths.MIGRATIONS).replace("%", "%%"))
        yield config


@cache
def newest_revision() -> str | None:
    return ScriptDirectory(paths.MIGRATIONS).get_current_head()


def refuse_if_newer(database_url: str) -> None:
    """A database that is down may come back, so that is no reason to refuse."""
    with (
        suppress(OperationalError),
        closing(Database(database_url)) as database,
        database.engine.connect() as connection,
    ):
        revision = MigrationContext.configure(connection).get_current_revision()
        known = {script.revision for script in ScriptDirectory(paths.MIGRATIONS).walk_revisions()}
        if revision and revision not in known:
            raise FarmError(f"A newer pqfarm wrote this database (revision {revision}). Upgrade.")


def migrate(database_url: str) -> None:
    try:
        with alembic_config(database_url) as config:
            command.upgrade(config, "head")
    except OperationalError as error:
        raise FarmError(f"Cannot migrate the database: {error.orig}") from None
    except CommandError as error:
        raise FarmError(f"{error}. A newer pqfarm may have written this database.") from None
