import pytest
from fastapi.testclient import TestClient
from sqlalchemy import text

from pqfarm_orchestrator.app import create_app
from pqfarm_orchestrator.settings import Settings
from pqfarm_orchestrator.storage.migrate import migrate
from pqfarm_orchestrator.storage.schema import metadata
from tests.orchestrator.api import Api
from tests.orchestrator.pushes import Pushes


@pytest.fixture(scope="session")
def app(postgres, redis_server):
    """Its scheduler is not started: tests take each of its steps themselves."""
    postgres.ensure_database("orchestrator")
    url = postgres.url("orchestrator")
    migrate(url)
    app = create_app(Settings(database_url=url, redis_url=redis_server.url(), lease_seconds=30))
    yield app
    app.state.farm.database.close()


@pytest.fixture
def api(app):
    database = app.state.farm.database
    with database.transaction() as session:
        for table in reversed(metadata.sorted_tables):
            session.execute(text(f"DELETE FROM {table.name}"))
        session.execute(text("SELECT setval(oid, 1, false) FROM pg_class WHERE relkind = 'S'"))
    return Api(TestClient(app), database)


@pytest.fixture
def pushes(api, tmp_path, monkeypatch):
    return Pushes(api, tmp_path / "lattice", monkeypatch)
