"""A backup is a zip of `manifest.json` and each table in PostgreSQL's text COPY format.

It holds no SQL, and needs no `pg_dump` of the server's version. Restoring builds the schema of the
backup's own revision, fills it, and then runs the later migrations.
"""

import zlib
from contextlib import closing
from datetime import UTC, datetime
from typing import IO, Any, Literal
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import psycopg
from alembic import command
from alembic.util import CommandError
from psycopg import sql
from pydantic import BaseModel, ValidationError
from sqlalchemy import Connection, MetaData, Table, func, inspect, select, text

from pqfarm.model.errors import BadInput
from pqfarm_orchestrator.storage.database import Database
from pqfarm_orchestrator.storage.migrate import alembic_config

_MANIFEST = "manifest.json"
_VERSIONS = "alembic_version"
_CHUNK = 2**20
_TOO_NEW = "A newer pqfarm wrote this backup. Upgrade, and restore it then."


class _Versioned(BaseModel):
    format: int


class StoredTable(BaseModel):
    columns: list[str]
    rows: int


class Manifest(BaseModel):
    format: Literal[1] = 1
    revision: str
    created_at: datetime
    tables: dict[str, StoredTable]

    def __str__(self) -> str:
        return f"{self.tables['results'].rows:,} results, as of {self.created_at:%Y-%m-%d %H:%M %Z}"


def back_up(database_url: str, file: IO[bytes]) -> Manifest:
    """Of one moment, while the farm goes on working."""
    with (
        closing(Database(database_url)) as database,
        database.engine.connect().execution_options(isolation_level="REPEATABLE READ") as source,
    ):
        if not inspect(source).has_table(_VERSIONS):
            raise BadInput("That database holds no farm.")
        revision = source.scalars(text(f"SELECT version_num FROM {_VERSIONS}")).one()
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as archive:
            tables = {table.name: _copy_out(source, table, archive) for table in _tables(source)}
            manifest = Manifest(revision=revision, created_at=datetime.now(UTC), tables=tables)
            archive.writestr(_MANIFEST, manifest.model_dump_json(indent=2))
    return manifest


def restore(database_url: str, file: IO[bytes]) -> Manifest:
    """All or nothing, and only into an empty database."""
    try:
        with ZipFile(file) as archive, alembic_config(database_url) as config:
            manifest = _read_manifest(archive)
            target = config.attributes["connection"]
            if inspect(target).get_table_names():
                raise BadInput("That database holds a farm already. Restore into an empty one.")
            command.upgrade(config, manifest.revision)
            for table in _tables(target):
                _copy_in(target, table, manifest.tables[table.name], archive)
            command.upgrade(config, "head")
            target.execute(text("ANALYZE"))
    except CommandError:
        raise BadInput(_TOO_NEW) from None
    except (BadZipFile, EOFError, KeyError, ValidationError, zlib.error) as error:
        raise BadInput(f"That is not a whole pqfarm backup: {error}") from None
    except (psycopg.DataError, psycopg.IntegrityError) as error:
        raise BadInput(f"The backup is damaged: {error}") from None
    return manifest


def _read_manifest(archive: ZipFile) -> Manifest:
    document = archive.read(_MANIFEST)
    if _Versioned.model_validate_json(document).format > 1:
        raise BadInput(_TOO_NEW)
    return Manifest.model_validate_json(document)


def _tables(connection: Connection) -> list[Table]:
    """As the database has them, each after those that it refers to."""
    found = MetaData()
    found.reflect(connection)
    return [table for table in found.sorted_tables if table.name != _VERSIONS]


def _copy_out(source: Connection, table: Table, archive: ZipFile) -> StoredTable:
    columns = [column.name for column in table.columns]
    with _cursor(source) as cursor, archive.open(_member(table), "w", force_zip64=True) as member:
        with cursor.copy(_copy(table, columns) + sql.SQL(" TO STDOUT")) as rows:
            for row in rows:
                member.write(row)
        return StoredTable(columns=columns, rows=cursor.rowcount)


def _copy_in(target: Connection, table: Table, stored: StoredTable, archive: ZipFile) -> None:
    with _cursor(target) as cursor, archive.open(_member(table)) as member:
        with cursor.copy(_copy(table, stored.columns) + sql.SQL(" FROM STDIN")) as rows:
            while chunk := member.read(_CHUNK):
                rows.write(chunk)
        if cursor.rowcount != stored.rows:
            raise BadInput(f"The backup is damaged: {table.name} should have {stored.rows} rows.")
    for column in table.columns:
        if column.identity:
            sequence = func.pg_get_serial_sequence(table.name, column.name)
            target.execute(select(func.setval(sequence, func.max(column))))


def _copy(table: Table, columns: list[str]) -> sql.Composed:
    names = sql.SQL(", ").join(map(sql.Identifier, columns))
    return sql.SQL("COPY {} ({})").format(sql.Identifier(table.name), names)


def _member(table: Table) -> str:
    return f"tables/{table.name}.tsv"


def _cursor(connection: Connection) -> psycopg.Cursor[Any]:
    driver = connection.connection.driver_connection
    assert isinstance(driver, psycopg.Connection)
    return driver.cursor()
