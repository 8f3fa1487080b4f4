"""A real Chromium, and visitors to a real server's page."""

from contextlib import ExitStack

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


# Playwright keeps an event loop running in this thread, so it must stop before other tests start.
@pytest.fixture(scope="module")
def browser():
    program = require_program("chromium", "chromium-browser", "google-chrome")
    with require_module("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=OFFLINE)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser, server):
    """Opens the page in a fresh profile. A script error or a call to another host fails."""
    from tests.web.visitor import Visitor

    visitors = []
    with ExitStack() as stack:

        def visit(game=None, *, at=server, width=1280, speed="instant", **profile):
            context = browser.new_context(viewport={"width": width, "height": 800}, **profile)
            stack.callback(context.close)
            visitors.append(Visitor(context, at.http_url, game, speed))
            return visitors[-1]

        yield visit
    assert [fault for visitor in visitors for fault in visitor.faults] == []
