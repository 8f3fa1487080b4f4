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
FIREFOX_PREFERENCES = {
    # Firefox does so too. It needs no name to reach a server at 127.0.0.1.
    "network.dns.disabled": True,
    # Otherwise each visit starts a process.
    "fission.autostart": False,
    "dom.ipc.keepProcessesAlive.web": 1,
    "dom.ipc.processCount": 1,
    "dom.ipc.processPrelaunch.enabled": False,
}
PREPARE = Path(__file__).with_name("prepare.js")


def pytest_generate_tests(metafunc):
    """Firefox costs twice as much, so it runs the marked tests, unless it is asked for."""
    if "tab" in metafunc.fixturenames:
        marked = metafunc.definition.get_closest_marker("firefox")
        usual = ["chromium", "firefox"] if marked else ["chromium"]
        chosen = os.environ.get("FACEDOWN_BROWSER")
        metafunc.parametrize("tab", [chosen] if chosen else usual, indirect=True, scope="package")


def launch(playwright, name):
    """Firefox is a stock one, driven over WebDriver BiDi."""
    if name == "firefox":
        return playwright.firefox.launch(
            channel="moz-firefox",
            executable_path=require_program("firefox-esr", "firefox"),
            firefox_user_prefs=FIREFOX_PREFERENCES,
        )
    return playwright.chromium.launch(executable_path=require_chromium(), args=OFFLINE)


# Playwright keeps an event loop running in this thread, so it must stop before other tests start.
@pytest.fixture(scope="package")
def tab(request):
    """One tab serves every test, because a new window costs more than most of them."""
    with require_module("playwright.sync_api").sync_playwright() as playwright:
        browser = launch(playwright, request.param)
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

    def visit(game=None, *, at=server, width=1024, height=768, language="en-GB", fragment=""):
        tab.set_viewport_size({"width": width, "height": height})
        visitor.arrive(at.http_url, game, language, fragment)
        return visitor

    yield visit
    visitor.leave()
    assert visitor.faults == []


@pytest.fixture(scope="package")
def other_tab(tab):
    """It shares no storage with the first, like a browser on another computer."""
    with tab.context.browser.new_context() as context:
        page = context.new_page()
        page.add_init_script(path=PREPARE)
        yield page


@pytest.fixture
def follow(other_tab):
    """Opens a link in another browser, as for the first time."""
    from tests.web.visitor import Visitor

    visitor = Visitor(other_tab)

    def follow(link, *, width=320, height=568, language="en-GB"):
        other_tab.set_viewport_size({"width": width, "height": height})
        url, _, fragment = link.partition("/#")
        visitor.arrive(url, None, language, f"#{fragment}")
        return visitor

    yield follow
    visitor.leave()
    assert visitor.faults == []
