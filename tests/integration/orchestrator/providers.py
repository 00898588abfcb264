"""Turns both providers on, against the mock."""

from pqfarm_orchestrator.app.sign_in_providers import configured_providers
from pqfarm_orchestrator.settings import SignInSettings
from tests.support.mock_provider import CLIENT_ID, CLIENT_SECRET


def configure(app, mock, monkeypatch):
    settings = SignInSettings(
        oidc_issuer=f" {mock.url}/ ",
        oidc_client_id=CLIENT_ID,
        oidc_client_secret=CLIENT_SECRET,
        oidc_name="Example University",
        github_url=mock.url,
        github_client_id=CLIENT_ID,
        github_client_secret=CLIENT_SECRET,
    )
    for name, provider in configured_providers(settings).items():
        monkeypatch.setitem(app.state.farm.sign_in_providers, name, provider)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def way_back(browser, mock, provider="oidc", onward=""):
    return mock.authorize(browser.get(f"/sign-in/{provider}?next={onward}").headers["location"])


def sign_in(browser, mock, provider="oidc", onward=""):
    return browser.get(way_back(browser, mock, provider, onward))


def sign_up(api, mock, name, provider="oidc"):
    browser = api.browser()
    assert sign_in(browser, mock, provider).headers["location"] == "/sign-in/welcome"
    assert browser.submit("/sign-in/welcome", name=name).status_code == 303
    return browser
