import socket
from threading import Thread

import pytest
from uvicorn import Config, Server

from pqfarm_orchestrator.app.factory import create_app
from pqfarm_orchestrator.settings import Settings
from pqfarm_orchestrator.storage.migrate import migrate
from tests.integration.orchestrator.api import emptied
from tests.integration.orchestrator.pushes import Pushes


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
    return emptied(app)


@pytest.fixture
def pushes(api, tmp_path, monkeypatch):
    return Pushes(api, tmp_path / "lattice", monkeypatch)


@pytest.fixture(scope="module")
def site(app):
    server = Server(Config(app, lifespan="off", log_config=None, timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


@pytest.fixture
def tab_of(api, site, open_page):
    def open_(user, **options):
        page = open_page(site, **options)
        cookies = api.browser(user).cookies.items()
        page.context.add_cookies([{"name": n, "value": v, "url": site} for n, v in cookies])
        return page

    return open_
