"""Backups, migrations of a filled database, and retention."""

import io
import json
from contextlib import closing
from zipfile import ZipFile

import pytest
from alembic import command
from alembic.script import ScriptDirectory
from sqlalchemy import inspect, text

from pqfarm.catalogue import paths
from pqfarm.model.errors import BadInput, FarmError
from pqfarm_orchestrator.records.artifacts import remove_the_expired
from pqfarm_orchestrator.settings import Retention
from pqfarm_orchestrator.storage.backups import back_up, restore
from pqfarm_orchestrator.storage.database import Database
from pqfarm_orchestrator.storage.migrate import alembic_config, migrate, refuse_if_newer
from tests.integration.orchestrator.ci_runs import Ci
from tests.integration.orchestrator.entries import enter
from tests.integration.orchestrator.private_work import PASSED, RUNNING, PrivateWork
from tests.support.runs import pqfarm

OLDER_REVISIONS = [one.revision for one in ScriptDirectory(paths.MIGRATIONS).walk_revisions()][1:]


@pytest.fixture
def filled(api):
    """The address of a database with some of everything."""
    PrivateWork(api)
    api.post("/submissions/1/cancel", "submit").raise_for_status()
    ci = Ci(api)
    ci.push(1, 1_000_000)
    ci.push(2, 1_100_000, base=1, subject="Grüße, \\N and \\.")
    enter(api, "ranked")
    api.post("/nights", "admin").raise_for_status()
    return api.database.engine.url.render_as_string(hide_password=False)


def contents(url):
    with closing(Database(url)) as database, database.engine.connect() as connection:
        return {
            table: list(connection.scalars(text(f"SELECT to_jsonb(t) FROM {table} t ORDER BY 1")))
            for table in inspect(connection).get_table_names()
        }


def backup_of(url):
    file = io.BytesIO()
    back_up(url, file)
    return file


def test_a_backup_restores_every_row_through_a_local_farms_folder(filled, database_url, tmp_path):
    first, second, data = tmp_path / "first.zip", tmp_path / "my backup.zip", tmp_path / "data"
    assert pqfarm("backup", first, env={"PQFARM_DATABASE_URL": filled}).status == 0
    assert first.stat().st_mode & 0o077 == 0
    assert "Restored 7 results" in pqfarm("restore", first, "--data", data).stderr
    assert pqfarm("backup", second, "--data", data).status == 0
    assert "exists already" in pqfarm("backup", second, "--data", data).stderr
    with second.open("rb") as file:
        restore(database_url, file)
    assert contents(database_url) == contents(filled)

    with closing(Database(database_url)) as database, database.transaction() as session:
        new = session.scalar(text("INSERT INTO submissions (owner_id) VALUES (1) RETURNING id"))
    assert new == 1 + max(row["id"] for row in contents(filled)["submissions"])
    with pytest.raises(BadInput, match="holds a farm already"):
        restore(database_url, backup_of(filled))


def changed(backup, name, change):
    copy = io.BytesIO()
    with ZipFile(backup) as original, ZipFile(copy, "w") as archive:
        for member in original.namelist():
            content = original.read(member)
            archive.writestr(member, change(content) if member == name else content)
    return copy


def test_a_bad_backup_is_refused_and_leaves_nothing(filled, database_url):
    def with_manifest(**keys):
        return changed(backup, "manifest.json", lambda old: json.dumps(json.loads(old) | keys))

    backup = backup_of(filled)
    for file, message in (
        (io.BytesIO(backup.getvalue()[:-200]), "not a whole pqfarm backup"),
        (changed(backup, "tables/samples.tsv", lambda old: old.partition(b"\n")[2]), "damaged"),
        (changed(backup, "tables/jobs.tsv", lambda old: b"x" + old), "damaged"),
        (with_manifest(revision="9999"), "newer pqfarm"),
        (with_manifest(format=2), "newer pqfarm"),
    ):
        with pytest.raises(BadInput, match=message):
            restore(database_url, file)
        assert contents(database_url) == {}


def test_a_database_filled_at_each_older_revision_keeps_its_rows(filled, database_url, postgres):
    restore(database_url, backup_of(filled))
    for revision in OLDER_REVISIONS:
        with alembic_config(database_url) as config:
            command.downgrade(config, revision)
        before, old_backup = contents(database_url), backup_of(database_url)
        assert before.pop("alembic_version") == [{"version_num": revision}]
        migrate(database_url)
        assert_kept(before, contents(database_url))

    postgres.ensure_database("from_the_oldest")
    restore(postgres.url("from_the_oldest"), old_backup)
    assert_kept(before, contents(postgres.url("from_the_oldest")))


def assert_kept(before, after):
    assert len(before["results"]) == 7
    for table, rows in before.items():
        assert len(after[table]) == len(rows), table
        for row in rows:
            assert any(
                all(new[column] == row[column] for column in row.keys() & new.keys())
                for new in after[table]
            ), table


def test_an_orchestrator_does_not_start_on_a_newer_database(database_url):
    migrate(database_url)
    refuse_if_newer(database_url)
    with closing(Database(database_url)) as database, database.transaction() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(FarmError, match="newer pqfarm"):
        refuse_if_newer(database_url)


def test_retention_takes_old_logs_and_programs_and_no_result(api):
    def age(days, **settings):
        api.sql(f"UPDATE results SET created_at = now() - interval '{days} days'")
        with api.database.transaction() as session:
            remove_the_expired(session, Retention(**settings))
        return [set(api.sql(f"SELECT job_id FROM {name}")) for name in ("log_chunks", "artifacts")]

    PrivateWork(api)
    result, everything = api.job(PASSED).result, {1, 2, RUNNING}
    assert age(29) == [everything, everything]
    assert age(999, keep_logs_days=0, keep_artifacts_days=0) == [everything, everything]
    assert age(31) == [everything, {RUNNING}]
    assert age(91) == [{RUNNING}, {RUNNING}]
    assert api.job(PASSED).result == result
    assert api.get(f"/jobs/{PASSED}").status_code == 200
