"""A form that arrives twice is carried out once, whatever the browser does to prevent it."""

import html
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic import command

from pqfarm_orchestrator.storage.migrate import alembic_config
from pqfarm_orchestrator.storage.tables.schema import metadata
from tests.integration.orchestrator.private_work import PrivateWork
from tests.integration.orchestrator.routes import all_routes
from tests.integration.orchestrator.test_accounts import (
    PASSWORD,
    cheap_hashes,  # noqa: F401
    invite,
    is_signed_in,
    join,
    link_in,
)
from tests.support.packing import as_zip, files_of

pytestmark = pytest.mark.usefixtures("cheap_hashes")


def hidden_fields(page, action):
    form = re.search(rf'(?s)<form method="post" action="{action}".*?</form>', page.text)[0]
    found = re.findall(r'type="hidden" name="(\S+)" value="([^"]*)"', form)
    return {name: html.unescape(value) for name, value in found}


def send_thrice(api, browser, page, action, files=None, **fields):
    """Twice at once and then again, each before any reply's cookie has arrived.

    Returns the page that the last leads to, and leaves `browser` with only that one's cookies.
    """
    data = hidden_fields(browser.get(page), action) | fields

    def send(_):
        copy = api.browser()
        copy.cookies.update(browser.cookies)
        return copy, copy.post(action, data=data, files=files)

    with ThreadPoolExecutor(2) as pool:
        sent = [*pool.map(send, range(2)), send(2)]
    last, reply = sent[-1]
    assert reply.status_code == 303, reply.text
    assert [each.headers for _, each in sent] == [reply.headers] * 3
    browser.cookies = last.cookies
    return browser.get(reply.headers["location"])


def everything_stored(api):
    rows = (api.sql(f"SELECT t::text FROM {name} t") for name in metadata.tables)
    return " ".join(row for table in rows for row in table)


def assert_not_stored(api, secret):
    stored = everything_stored(api)
    assert secret not in stored
    assert secret.encode().hex() not in stored


def test_a_token_is_made_once_and_shown_for_a_while_to_that_browser_alone(api):
    browser = api.browser("submit")
    page = send_thrice(api, browser, "/account", "/account/tokens", name="laptop")
    api.tokens["new"] = secret = re.search(r"PQFARM_TOKEN=([\w-]+)", page.text)[1]
    assert api.get("/api/v1/submissions", "new").status_code == 200
    assert secret in browser.get(page.url).text
    assert_not_stored(api, secret)
    assert secret not in api.browser("submit").get(page.url).text
    api.sql("UPDATE sealed_texts SET expires_at = expires_at - interval '10 minutes'")
    assert secret not in browser.get(page.url).text


def test_one_invitation_and_one_new_member_who_is_signed_in(api):
    page = send_thrice(api, api.browser("admin"), "/people", "/people/invitations", note="a test")
    link, browser = link_in(page), api.browser()
    assert api.sql("SELECT count(*) FROM invitations") == [1]
    assert_not_stored(api, link[-43:])
    send_thrice(api, browser, link, link, name="member", password=PASSWORD)
    assert is_signed_in(browser)
    assert_not_stored(api, browser.cookies["pqfarm_session"])


def test_a_forms_key_without_its_password_signs_nobody_in(api):
    join(api)
    data = hidden_fields(api.browser().get("/sign-in"), "/sign-in") | {"name": "member"}
    replies = [api.browser().post("/sign-in", data=data | {"password": p}) for p in (PASSWORD, "x")]
    assert ["set-cookie" in reply.headers for reply in replies] == [True, False]


def test_a_new_password_leaves_its_owner_signed_in_until_they_sign_out(api):
    browser = join(api)
    passwords = {"current": PASSWORD, "password": "a longer new one"}
    page = send_thrice(api, browser, "/account", "/account/password", **passwords)
    assert "Your password is changed" in page.text
    assert send_thrice(api, browser, "/account", "/sign-out").url.path == "/"
    assert not is_signed_in(browser)


def test_one_upload_makes_one_submission(api):
    browser, archive = api.browser("submit"), ("kem.zip", as_zip(files_of("supercop")))
    review = send_thrice(api, browser, "/submit", "/submit", files={"archive": archive})
    choices = {"chosen-0": "on", "scheme-0": "new:toy", "target": "x86-64"}
    assert send_thrice(api, browser, review.url, "/submit/choices", **choices).url.path == "/jobs/1"
    assert api.sql("SELECT count(*) FROM submissions") == [1]


def test_a_job_is_run_again_once_for_each_visit_and_deleted_without_an_error(api):
    PrivateWork(api)
    browser = api.browser("submit")
    for submissions in (2, 3):
        send_thrice(api, browser, "/jobs/1", "/jobs/1/rerun")
        assert api.sql("SELECT count(*) FROM submissions") == [submissions]
    assert send_thrice(api, browser, "/submissions/2/delete", "/submissions/2/delete").is_success


def test_a_board_is_checked_once_and_a_stale_check_leaves_it_drained(api):
    api.post("/boards", "agent", {"name": "one", "target": "x86-64"})
    admin = api.browser("admin")
    command = re.search(r'value="(\w+)" aria-label="Check now', admin.get("/lab").text)[1]
    api.post("/boards/1/drain", "admin")
    send_thrice(api, admin, "/lab", "/lab/boards/1", command=command)
    assert api.sql("SELECT checks_asked FROM boards WHERE drained_at IS NOT NULL") == [1]


def test_the_address_of_every_form_leads_to_a_page(api):
    work, admin = PrivateWork(api), api.browser("admin")
    for route in all_routes(api.http.app):
        if route.is_page and route.method == "POST":
            address = route.address(work.values(1, route))
            assert admin.get(address, follow_redirects=True).status_code != 405, route
    assert admin.get("/account/tokens").headers["location"] == "/account"
    assert admin.get("/jobs/1/reference/withdraw").headers["location"] == "/jobs/1"


@pytest.mark.parametrize("kind", ["multipart/form-data", "multipart/form-data; boundary=x"])
def test_a_damaged_form_is_refused(api, kind):
    reply = api.browser().post(invite(api), content=b"\0 nothing", headers={"Content-Type": kind})
    assert reply.status_code == 400


@pytest.mark.parametrize("disabled_at", ["NULL", "now()"])
def test_an_older_invitation_outlives_the_upgrade_unless_an_admin_is_disabled(
    database_url, disabled_at
):
    with alembic_config(database_url) as config:
        command.upgrade(config, "0010")
        run = config.attributes["connection"].exec_driver_sql
        run(f"INSERT INTO users (name, role, disabled_at) VALUES ('a', 'admin', {disabled_at})")
        for note in ("From a shell", "a friend"):
            values = f"'{note}', '{note}', 'member', now() + interval '1 day'"
            run(f"INSERT INTO invitations (secret_hash, note, role, expires_at) VALUES ({values})")
        command.upgrade(config, "head")
        found = run("SELECT inviter_unknown, expires_at > now() FROM invitations ORDER BY id")
        assert found.all() == [(False, True), (True, disabled_at == "NULL")]
