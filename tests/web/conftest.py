"""A real Chromium, and visitors to a real server's page."""

import pytest

from tests.support import require_module, require_program

# Without these, Chromium calls its makers' hosts as it starts.
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
]
INSTANT = """if (origin !== "null") localStorage["facedown.v1.speed"] ??= '"instant"';"""


# Playwright keeps an event loop running in this thread, so it must stop before other tests start.
@pytest.fixture(scope="package")
def tab():
    """One tab serves every test, because a new window costs more than most of them."""
    program = require_program("chromium", "chromium-browser", "google-chrome")
    with require_module("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=OFFLINE)
        page = browser.new_page()
        page.add_init_script(INSTANT)
        yield page
        browser.close()


@pytest.fixture
def visit(tab, server):
    """Opens the page as for the first time. A script error or a call to another host fails."""
    from tests.web.visitor import Visitor

    visitor = Visitor(tab)

    def visit(game=None, *, at=server, width=1024, language="en-GB", motion="no-preference"):
        tab.set_viewport_size({"width": width, "height": 768})
        tab.emulate_media(reduced_motion=motion)
        visitor.arrive(at.http_url, game, language)
        return visitor

    yield visit
    visitor.leave()
    assert visitor.faults == []
