import subprocess
import sys

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect

from pqfarm.catalogue import paths
from pqfarm_orchestrator.app.factory import create_app
from pqfarm_orchestrator.settings import Settings
from pqfarm_orchestrator.storage.migrate import migrate


@pytest.fixture(scope="module")
def serve(postgres, redis_server):
    """Makes a farm whose manual is in the folder given."""
    postgres.ensure_database("manual")
    settings = Settings(database_url=postgres.url("manual"), redis_url=redis_server.url())
    migrate(settings.database_url)
    apps = []

    def serve_(folder):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(paths, "MANUAL", folder)
            apps.append(create_app(settings))
        return apps[-1]

    yield serve_
    for app in apps:
        app.state.farm.database.close()


@pytest.fixture(scope="module")
def app(serve, tmp_path_factory):
    built = tmp_path_factory.mktemp("manual")
    build = [sys.executable, "-m", "mkdocs", "build", "--no-strict", "--site-dir", built]
    subprocess.run(build, cwd=paths.DATA, check=True, timeout=300)
    return serve(built)


def test_a_visitor_follows_the_link_and_searches(site, open_page):
    page = open_page(site)
    page.goto("/leaderboard")
    page.get_by_role("navigation", name="Main").get_by_role("link", name="Manual").click()
    page.reload()  # The answer is 304, whose headers replace those that the browser has kept.
    page.get_by_role("textbox", name="Search").press_sequentially("quarantine")
    page.locator(".md-search-result__link[href*='h=quarantin']:visible").first.click()
    expect(page.locator("main mark").first).to_contain_text("quarantin", ignore_case=True)


def test_only_the_manuals_own_inline_scripts_are_allowed(app):
    http = TestClient(app)
    page = http.get("/manual")
    again = http.get("/manual/", headers={"If-None-Match": page.headers["ETag"]})
    assert (page.status_code, again.status_code) == (200, 304)
    policy = page.headers["Content-Security-Policy"]
    assert again.headers["Content-Security-Policy"] == policy
    own, *inline = policy.partition("script-src ")[2].split()
    assert own == "'self'"
    assert [each[:8] for each in inline] == ["'sha256-"] * page.text.count("<script>")
    assert "unsafe" not in http.get("/leaderboard").headers["Content-Security-Policy"]


@pytest.mark.parametrize("path", ["nothing/", "%00", "%2e%2e/pyproject.toml"])
def test_a_page_that_is_not_there_gets_the_farms_own_answer(app, path):
    reply = TestClient(app).get(f"/manual/{path}")
    assert reply.status_code == 404
    assert 'aria-label="Main"' in reply.text


def test_a_manual_that_is_not_built_says_how_and_needs_no_restart(serve, tmp_path):
    http = TestClient(serve(tmp_path / "manual"))
    reply = http.get("/manual/")
    assert reply.status_code == 404
    assert "has not been built. Run scripts/setup" in reply.text
    (tmp_path / "manual").mkdir()
    (tmp_path / "manual/index.html").write_text("Built.")
    assert http.get("/manual/").text == "Built."
