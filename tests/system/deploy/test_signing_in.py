"""Invitations and a real OpenID provider, in Chromium, by both of the deployment's ways to TLS."""

import socket
import sys
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from pqfarm_cli.farm import loopback
from tests.support import canaille_provider as canaille
from tests.support.farm import eventually
from tests.support.shared_data import CHECKOUT
from tests.system.deploy.stack import BASE_ENVIRONMENT, Stack

PASSWORD = "a long enough password"
ORCHESTRATOR = ("python", "-m", "pqfarm_orchestrator")


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", int(port))) == 0


@pytest.fixture
def stack(tmp_path, database_url):
    with ExitStack() as held:
        provider, proxy = (held.enter_context(loopback.listen(0)).getsockname()[1] for _ in "12")
        running = Stack(
            tmp_path,
            database_url,
            PQFARM_OIDC_ISSUER=f"http://127.0.0.1:{provider}",
            PQFARM_OIDC_CLIENT_ID=canaille.CLIENT_ID,
            PQFARM_OIDC_CLIENT_SECRET=canaille.CLIENT_SECRET,
            PQFARM_OIDC_NAME="Canaille",
        )
    with running:
        running.sites = [f"https://localhost:{port}" for port in (proxy, running.ports["8443"])]
        callbacks = [f"{site}/sign-in/oidc/callback" for site in running.sites]
        own_home = BASE_ENVIRONMENT | {"HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
        own_home["XDG_CONFIG_HOME"] = str(tmp_path)
        behind = {"PQFARM_PUBLIC_URL": running.sites[0], "PQFARM_PORT": running.ports["8000"]}
        behind |= {"PQFARM_TLS_FOLDER": str(tmp_path), "PQFARM_PROXY_ADDRESS": "127.0.0.1"}
        caddy = ["caddy", "run", "--config", CHECKOUT / "deploy/Caddyfile"]
        serve = [sys.executable, "-P", canaille.__file__, str(provider), *callbacks]
        children = [running.spawn("caddy", caddy, own_home | behind)]
        children.append(running.spawn("canaille", serve, own_home))
        running.start("migrate").finish()
        children += [running.start(name) for name in ("redis", "orchestrator")]
        ports = provider, proxy, running.ports["8000"], running.ports["8443"]
        eventually(lambda: any(one.check() for one in children) or all(map(listens, ports)), 240)
        yield running


def take_up(page, link, name):
    page.goto(link)
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Your submissions")).to_be_visible()


def session_cookie(page):
    (cookie,) = (one for one in page.context.cookies() if one["name"] == "pqfarm_session")
    return cookie["secure"], cookie["httpOnly"], cookie["sameSite"]


@pytest.mark.slow
def test_people_come_in_by_invitation_and_by_openid_connect(stack, open_page):
    def tab(site):
        return open_page(site, ignore_https_errors=True)  # The certificate is the test's own.

    proxied, direct = stack.sites
    first_link = stack.execute("orchestrator", *ORCHESTRATOR, "invite", "--admin").stdout.strip()
    take_up(admin := tab(proxied), first_link, "admin")
    for number, site in enumerate(stack.sites):
        admin.goto(f"{site}/people")
        admin.get_by_label("Who is it for?").fill("a test")
        admin.get_by_role("button", name="Make a link").click()
        link = admin.locator(".secret").inner_text()
        assert link.startswith(f"{site}/invitations/")
        take_up(member := tab(site), link, f"member-{number}")
        member.context.clear_cookies()
        member.goto("/account")
        member.get_by_label("Name").fill(f"member-{number}")
        member.get_by_label("Password").fill(PASSWORD)
        member.keyboard.press("Enter")
        expect(member.locator("h1")).to_have_text(f"member-{number}")
        assert session_cookie(member) == (True, True, "Lax")

    guest = tab(proxied)
    guest.goto("/account")
    guest.get_by_role("link", name="Continue with Canaille").click()
    for field, text in (("login", canaille.USER), ("password", canaille.PASSWORD)):
        guest.locator(f"input[name={field}]").fill(text)
        guest.keyboard.press("Enter")
    guest.locator("button[value=accept]").click()
    expect(guest.get_by_label("Your name on this farm")).to_have_value("new-comer")
    guest.keyboard.press("Enter")
    expect(guest.locator("header.lead")).to_have_text(
        "Guest new-comer Sign out", use_inner_text=True
    )
    assert session_cookie(guest) == (True, True, "Lax")

    guest.get_by_role("button", name="Sign out").click()
    guest.wait_for_url(f"{proxied}/")
    guest.goto(f"{direct}/account")
    guest.get_by_role("link", name="Continue with Canaille").click()
    expect(guest.locator("h1")).to_have_text("new-comer")
    assert guest.url == f"{direct}/account"
