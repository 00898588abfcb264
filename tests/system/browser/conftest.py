import re
import shutil
from itertools import count

import pytest
from playwright.sync_api import expect

from pqfarm.catalogue import paths

PASSWORD = "a long enough password"
_members = count(1)


def choose_password(page, link, name=None):
    page.goto(link)
    if name:
        page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Your submissions")).to_be_visible()


@pytest.fixture(scope="session")
def admin_cookies():
    return []


@pytest.fixture
def admin(farm, open_page, admin_cookies):
    """The first to ask follows the link that `pqfarm up` printed, as a new user would."""
    page = open_page(farm.url)
    if not admin_cookies:
        choose_password(page, re.search(r"http\S+/invitations/\S+", farm.stdout)[0])
        admin_cookies.extend(page.context.cookies())
    page.context.add_cookies(admin_cookies)
    return page


@pytest.fixture
def member(farm, open_page, admin):
    """Invited by the admin, and signed in by keyboard on the way to the page for submitting."""
    admin.goto("/people")
    admin.get_by_label("Who is it for?").fill("a test")
    admin.get_by_role("button", name="Make a link").click()
    page, name = open_page(farm.url), f"member-{next(_members)}"
    choose_password(page, admin.locator(".secret").inner_text(), name)
    page.context.clear_cookies()
    page.goto("/submit")
    expect(page.get_by_label("Name")).to_be_focused()
    for text, key in ((name, "Tab"), (PASSWORD, "Enter")):
        page.keyboard.insert_text(text)
        page.keyboard.press(key)
    expect(page.get_by_role("heading", name="Submit an implementation")).to_be_visible()
    page.member_name = name
    return page


@pytest.fixture
def folder(tmp_path):
    """ML-KEM-512 as its author would keep it."""
    copy = shutil.copytree(paths.SCHEMES / "ml-kem/ref", tmp_path / "ml-kem-512")
    parameters = copy / "params.h"
    parameters.write_text("#define PQFARM_MLKEM_K 2\n" + parameters.read_text())
    return copy
