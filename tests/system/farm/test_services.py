import os
import stat
from urllib.parse import urlsplit

import psutil
import psycopg
import pytest
import redis
import sqlalchemy

from pqfarm.model.errors import FarmError
from pqfarm_cli.farm.child import Child
from pqfarm_cli.farm.postgres import Postgres


def test_a_fresh_database_is_empty(database_url):
    engine = sqlalchemy.create_engine(database_url)
    assert sqlalchemy.inspect(engine).get_table_names() == []
    engine.dispose()


def test_postgres_refuses_a_client_without_the_password(database_url):
    port = urlsplit(database_url).port
    with pytest.raises(psycopg.OperationalError, match="password"):
        psycopg.connect(host="127.0.0.1", port=port, user="pqfarm", password="guess")


def test_redis_refuses_a_client_without_the_password(redis_url):
    client = redis.Redis("127.0.0.1", urlsplit(redis_url).port, retry=None)
    with pytest.raises(redis.AuthenticationError):
        client.ping()


def test_no_command_line_shows_a_password(postgres, redis_server):
    for server, url in ((postgres, postgres.url("any")), (redis_server, redis_server.url())):
        assert urlsplit(url).password not in " ".join(psutil.Process(server.child.pid).cmdline())


def test_postgres_survives_a_crash_in_a_long_path_below_a_closed_folder(tmp_path):
    closed = tmp_path / "closed"
    closed.mkdir(mode=0o700)
    folder = closed / ("a name with spaces, 'quotes' and é " * 5)
    folder.mkdir()
    server = Postgres(folder / "data", folder / "log", durable=False)
    server.start()
    try:
        with server.connect() as connection:
            connection.execute("CREATE TABLE kept AS SELECT 7 AS number")
        postmaster = psutil.Process(server.child.pid)
        for process in (postmaster, *postmaster.children()):
            process.kill()
        server.stop()
        # As after a reboot, the lock names a process that is alive and is not PostgreSQL.
        lock = folder / "data/cluster/postmaster.pid"
        lock.write_text(f"{os.getpid()}\n" + lock.read_text().partition("\n")[2])
        server.start()
        with server.connect() as connection:
            assert connection.execute("SELECT number FROM kept").fetchall() == [(7,)]
    finally:
        server.stop()
    assert stat.S_IMODE(closed.stat().st_mode) == 0o700


def test_a_child_that_dies_is_reported_with_its_last_words(tmp_path):
    child = Child("The parrot", ["sh", "-c", "echo no more; exit 4"], log=tmp_path / "log")
    with pytest.raises(FarmError, match=r"(?s)The parrot ended with status 4.*no more"):
        child.wait_until(lambda: False)


def test_stopping_a_stubborn_child_ends_descendants_in_other_sessions(tmp_path):
    log = tmp_path / "log"
    script = "trap '' TERM; setsid sleep 60 & echo $!; wait"
    child = Child("The mule", ["sh", "-c", script], log=log)
    child.wait_until(lambda: log.read_text().endswith("\n"))
    descendant = psutil.Process(int(log.read_text()))
    child.stop(grace_seconds=0.1)
    assert not child.running
    assert psutil.wait_procs([descendant], timeout=10)[1] == []
