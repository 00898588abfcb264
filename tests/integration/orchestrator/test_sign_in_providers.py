"""Signing in through a provider, against a mock. tests/system/deploy has a real one."""

import re

import pytest
from joserfc import jwt
from joserfc.jwk import OctKey

from pqfarm.model.errors import BadInput
from pqfarm_orchestrator.app.sign_in_providers import configured_providers
from pqfarm_orchestrator.identity.tokens import issue_token
from pqfarm_orchestrator.settings import SignInSettings
from pqfarm_orchestrator.storage.tables.accounts import Scope
from tests.integration.orchestrator.providers import configure, sign_in, sign_up, way_back
from tests.support.mock_provider import CLIENT_ID, MockProvider, new_key

BOTH = pytest.mark.parametrize("provider", ["oidc", "github"])


@pytest.fixture
def mock(app, monkeypatch):
    with MockProvider() as running:
        configure(app, running, monkeypatch)
        yield running


def who(browser):
    found = re.search(r"<h1>(.*)</h1>", browser.get("/account").text)
    return found and found[1]


def test_it_is_off_until_it_is_configured(api):
    assert "Continue with" not in api.get("/sign-in", None).text
    for path in ("/sign-in/oidc", "/sign-in/github", "/sign-in/github/callback"):
        assert api.get(path, None).status_code == 404
    assert api.browser().submit("/sign-in/welcome", name="anyone").status_code == 422


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"github_client_id": "x"}, "Set PQFARM_GITHUB_CLIENT_SECRET too"),
        (
            {"oidc_issuer": "http://id.example", "oidc_client_id": "x", "oidc_client_secret": "y"},
            "PQFARM_OIDC_ISSUER: .* https://",
        ),
    ],
)
def test_wrong_settings_are_refused_at_the_start(given, said):
    with pytest.raises(BadInput, match=said):
        configured_providers(SignInSettings(**given))


@BOTH
def test_a_newcomer_becomes_a_guest_and_is_known_by_subject_alone(api, mock, provider):
    browser, mock.name = api.browser(), "New.Comer@example.org"
    sign_in(browser, mock, provider, onward="/submit")
    assert 'value="new.comer"' in browser.get("/sign-in/welcome").text
    assert who(browser) is None
    assert browser.submit("/sign-in/welcome", name="Newcomer").headers["location"] == "/submit"
    assert api.sql("SELECT role FROM users WHERE name = 'newcomer'") == ["guest"]

    later, mock.name = api.browser(), "renamed"
    assert sign_in(later, mock, provider, "//example.org").headers["location"] == "/submissions"
    assert who(later) == "newcomer"
    api.sql("UPDATE users SET disabled_at = now() WHERE name = 'newcomer'")
    assert "has disabled this account" in sign_in(api.browser(), mock, provider).text


@BOTH
def test_a_name_or_an_address_opens_no_account(api, mock, provider):
    mock.name, mock.claims = "submit", {"email": "submit@example.org", "email_verified": True}
    sign_up(api, mock, "first", provider)
    browser, mock.subject = api.browser(), 2
    sign_in(browser, mock, provider)
    for name in ("submit", "first", "pqfarm"):
        assert f"{name} is taken" in browser.submit("/sign-in/welcome", name=name).text
    assert who(browser) is None
    with pytest.raises(BadInput, match="a guest's"), api.database.transaction() as session:
        issue_token(session, "first", Scope.ADMIN)


def test_a_member_links_an_identity_only_by_saying_so(api, mock):
    member = api.browser("submit")
    sign_in(member, mock, "github")
    assert "to your account?" in member.get("/sign-in/welcome").text
    assert member.post("/sign-in/link").status_code == 403
    assert api.sql("SELECT count(*) FROM identities") == [0]
    member.submit("/sign-in/link")
    sign_in(elsewhere := api.browser(), mock, "github")
    assert who(elsewhere) == "submit"
    assert sign_in(api.browser("admin"), mock, "github").status_code == 409

    api.browser("admin").submit("/account/identities/1/unlink")
    assert "only way to sign in" in member.submit("/account/identities/1/unlink").text
    api.sql("UPDATE users SET password_hash = 'set'")
    member.submit("/account/identities/1/unlink")
    assert api.sql("SELECT count(*) FROM identities") == [0]


@BOTH
def test_an_answer_counts_once_and_only_in_the_browser_that_asked(api, mock, provider):
    sign_up(api, mock, "newcomer", provider)
    asker, other = api.browser(), api.browser()
    back = way_back(asker, mock, provider)
    assert "another browser" in other.get(back).text
    way_back(other, mock, provider)
    assert "another browser" in other.get(back).text
    swapped = back.replace(provider, "github" if provider == "oidc" else "oidc")
    assert "another browser" in asker.get(swapped).text
    assert "cancelled or refused" in asker.get(f"{back}&error=access_denied").text
    assert asker.get(back.replace("code=", "code=x")).status_code == 502
    assert (who(asker), who(other)) == (None, None)
    asker.get(back)
    assert who(asker) == "newcomer"
    assert asker.get(back).status_code == 422


def test_an_id_token_that_is_wrong_in_any_way_signs_no_one_in(api, mock):
    sign_up(api, mock, "newcomer")
    rightly = mock.sign
    wrong_claims = [
        {"iss": "https://other.example"},
        {"aud": "another-client", "azp": CLIENT_ID},
        {"nonce": "replayed"},
        {"exp": 1},
        {"sub": ""},
        {"at_hash": "of-another-token"},
    ]
    ways = [lambda claims, wrong=wrong: rightly(claims | wrong) for wrong in wrong_claims] + [
        lambda claims: jwt.encode({"alg": "ES256", "kid": "one"}, claims, new_key()),
        lambda claims: jwt.encode({"alg": "HS256"}, claims, OctKey.generate_key(256)),
        lambda claims: f"eyJhbGciOiJub25lIn0.{rightly(claims).split('.')[1]}.",
        lambda _: None,
    ]
    browser = api.browser()
    for number, mock.sign in enumerate(ways):
        reply = sign_in(browser, mock)
        assert (reply.status_code, "did not confirm" in reply.text) == (502, True), number
    assert who(browser) is None
    mock.sign, mock.key = rightly, new_key()  # A provider may change its keys at any time.
    sign_in(browser, mock)
    assert who(browser) == "newcomer"


def test_a_provider_that_is_not_the_configured_one_is_not_used(api, mock):
    mock.discovery = {"issuer": "https://other.example"}
    assert api.browser().get("/sign-in/oidc").status_code == 502
    mock.discovery = {}
    assert api.browser().get("/sign-in/oidc").status_code == 303


def test_a_guest_has_a_small_quota_and_no_hardware_until_made_a_member(api, mock):
    guest, admin = sign_up(api, mock, "newcomer"), api.browser("admin")
    shown = guest.submit("/account/tokens", name="laptop").text
    api.tokens["guest"] = re.search(r"PQFARM_TOKEN=([\w-]+)", shown)[1]
    (number,) = api.sql("SELECT id FROM users WHERE name = 'newcomer'")

    def send(names, target):
        named = [{"scheme": name, "name": "ref"} for name in names]
        return api.post("/submissions", "guest", {"implementations": named, "targets": target})

    many = ["ml-kem-512", "ml-kem-768", "ml-kem-1024", "ml-dsa-44", "ml-dsa-65"]
    virtual = ["x86-64", "virtual-stm32f4discovery", "virtual-nucleo-l4r5zi"]
    assert "quota is 12 unfinished jobs" in send(many, virtual).text
    assert admin.submit(f"/people/{number}/hardware", trusted="1").status_code == 409
    assert send(many[:1], ["stm32f4discovery"]).status_code == 403

    admin.submit(f"/people/{number}", role="member")
    admin.submit(f"/people/{number}/hardware", trusted="1")
    assert send(many, [*virtual, "stm32f4discovery"]).status_code == 201
    admin.submit(f"/people/{number}", role="guest")
    assert api.try_claim(target="stm32f4discovery").json() is None
