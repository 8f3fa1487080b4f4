"""A real browser, and visitors to a real server's page."""

import os
from pathlib import Path

import pytest

from tests.support import require_chromium, require_module, require_program

# Without these, Chromium calls its makers' hosts as it starts.
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
]
PREPARE = Path(__file__).with_name("prepare.js")


def launch(playwright):
    """Chromium, or with FACEDOWN_BROWSER=firefox a stock Firefox, over WebDriver BiDi."""
    if os.environ.get("FACEDOWN_BROWSER") == "firefox":
        program = require_program("firefox-esr", "firefox")
        return playwright.firefox.launch(channel="moz-firefox", executable_path=program)
    return playwright.chromium.launch(executable_path=require_chromium(), args=OFFLINE)


# Playwright keeps an event loop running in this thread, so it must stop before other tests start.
@pytest.fixture(scope="package")
def tab():
    """One tab serves every test, because a new window costs more than most of them."""
    with require_module("playwright.sync_api").sync_playwright() as playwright:
        browser = launch(playwright)
        page = browser.new_context().new_page()
        page.add_init_script(path=PREPARE)
        yield page
        browser.close()


@pytest.fixture
def chromium(tab):
    if tab.context.browser.browser_type.name != "chromium":
        pytest.skip("Playwright can do this only in Chromium")


@pytest.fixture
def visit(tab, server):
    """Opens the page as for the first time. A script error or a call to another host fails."""
    from tests.web.visitor import Visitor

    visitor = Visitor(tab)

    def visit(game=None, *, at=server, width=1024, language="en-GB"):
        tab.set_viewport_size({"width": width, "height": 768})
        visitor.arrive(at.http_url, game, language)
        return visitor

    yield visit
    visitor.leave()
    assert visitor.faults == []
