"""Fixtures for a real PostgreSQL and a real Redis. Each pytest worker starts its own pair."""

import itertools

import pytest

from pqfarm_cli.farm.postgres import Postgres
from pqfarm_cli.farm.redis_server import RedisServer

_database_numbers = itertools.count()


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    folder = tmp_path_factory.mktemp("postgres")
    server = Postgres(folder / "data", folder / "log", durable=False)
    server.start()
    yield server
    server.stop()


@pytest.fixture(scope="session")
def redis_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("redis")
    server = RedisServer(folder / "data", folder / "log")
    server.start()
    yield server
    server.stop()


@pytest.fixture
def database_url(postgres):
    """An empty database, with no tables yet."""
    name = f"test_{next(_database_numbers)}"
    postgres.ensure_database(name)
    yield postgres.url(name)
    with postgres.connect() as connection:
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def redis_url(redis_server):
    """An empty Redis."""
    with redis_server.connect() as client:
        client.flushall()
    return redis_server.url()
