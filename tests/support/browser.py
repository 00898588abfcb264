"""The system's Chromium, driven by Playwright."""

import shutil
from contextlib import ExitStack

import pytest

PATIENCE_MS = 120_000
_NO_CALLS_HOME = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def launch_chromium(browser_type, **options):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "Chromium is not on the PATH. `scripts/setup --test` installs it."
    return browser_type.launch(executable_path=program, args=_NO_CALLS_HOME, **options)


@pytest.fixture(scope="module")
def chromium():
    """Playwright keeps an event loop running in this thread, so it is not kept for the session."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright, launch_chromium(playwright.chromium) as browser:
        yield browser


@pytest.fixture
def open_page(chromium):
    """`open_page(url, **options)` gives a tab with cookies of its own, and paths relative to `url`.

    The options are those of Playwright's `new_context`. The test fails if a script throws, or if
    the content security policy blocks anything.
    """
    complaints = []

    def note(message):
        if "Content Security Policy" in message.text:
            complaints.append(message.text)

    with ExitStack() as contexts:

        def open_(url, **options):
            context = contexts.enter_context(chromium.new_context(base_url=url, **options))
            context.set_default_timeout(PATIENCE_MS)
            page = context.new_page()
            page.on("pageerror", lambda error: complaints.append(str(error)))
            page.on("console", note)
            return page

        yield open_
    assert complaints == []


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")
