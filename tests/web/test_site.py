"""A static site, from a plain file server and under a sub-path, with no Facedown behind it."""

import os
import shutil
import time
from contextlib import ExitStack

import pytest

from facedown.engine.registry import GAMES
from facedown.wasm.output import write_folder
from facedown.wasm.site import build_site
from tests.own.helpers import forget_games  # noqa: F401
from tests.own.training import practised, save
from tests.support import REPOSITORY
from tests.wasm.helpers import build, file_host
from tests.web.visitor import Visitor, expect

WHIST = REPOSITORY / "examples/games/whist.py"
PATIENCE_MS = 90_000
# As prepare.js: no painting, short pauses, fixed luck and a quick review.
PREPARE = """if (origin !== "null") {
  localStorage["facedown.v1./games/cards/speed"] = '"instant"';
  const wait = setTimeout;
  window.setTimeout = (act, ms) => wait(act, ms / 20);
  const unpainted = new CSSStyleSheet();
  unpainted.replaceSync("body { opacity: 0; background: none !important }");
  document.adoptedStyleSheets = [unpainted];

  const changes = { CreateTable: { seed: 5 }, GetReview: { bot: { iterations: 50, seed: 1 } } };
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message) {
    const change = message[0] === "call" && changes[message[2].split("/").at(-1)];
    if (change) {
      const request = JSON.parse(new TextDecoder().decode(message[3]));
      message[3] = new TextEncoder().encode(JSON.stringify({ ...request, ...change }));
    }
    post.call(this, message);
  };

  window.progress = new Set();
  new MutationObserver(() => progress.add(document.querySelector("progress")?.value))
    .observe(document, { subtree: true, attributeFilter: ["value"] });
}"""

REFUSE_STORAGE = """{
  const get = () => { throw new DOMException("", "SecurityError"); };
  for (const name of ["indexedDB", "sessionStorage"]) Object.defineProperty(window, name, { get });
  Object.defineProperty(navigator, "serviceWorker", { get });
}"""
FILL_STORAGE = """() => {
  IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); };
}"""
# Marks the kept memory, or spoils it. Says whether it had the mark, which a new one lacks.
MARK_SNAPSHOT = """async (spoil) => {
  const shelf = await caches.open("facedown snapshots");
  const key = "engine/facedown-snapshot";
  let kept;
  while (!(kept = await shelf.match(key)));
  const headers = [...kept.headers, ["Mark", "yes"]];
  await shelf.put(key, new Response(spoil ? "junk" : kept.body, { headers }));
  return kept.headers.has("Mark");
}"""
UPDATE = """async () => {
  const { installing } = await (await navigator.serviceWorker.ready).update();
  await new Promise((resolve) => (installing.onstatechange = resolve));
  return installing.state;
}"""


@pytest.fixture(scope="module")
def hasp(tmp_path_factory):
    root = tmp_path_factory.mktemp("host")
    build("site", "hasp", "--out", root / "games/cards")
    return root


@pytest.fixture
def browse(tab):
    """Opens a site in a browser that has never seen it. `stop_host` takes the network away."""
    with ExitStack() as host, tab.context.browser.new_context() as context:
        context.add_init_script(PREPARE)
        visitor = Visitor(context.new_page())
        visitor.page.set_default_timeout(PATIENCE_MS)
        visitor.stop_host = host.close

        def browse(root, script=""):
            context.add_init_script(script)
            visitor.url = host.enter_context(file_host(root)) + "/games/cards/"
            visitor.page.goto(visitor.url)
            return visitor

        yield browse
        assert visitor.faults == []


def deal(visitor, **fields):
    visitor.page.wait_for_selector("[data-key=deal]")
    visitor.fill_in(level="beginner", **fields)
    visitor.page.click("[data-key=deal]")
    return visitor.offered()


def hint_and_finish(visitor):
    page, moves, made = visitor.page, visitor.offered(), []
    page.keyboard.press("h")
    assert visitor.starred() <= set(moves)
    while (moves := visitor.offered()) or not page.locator("[data-key=again]").count():
        if moves:
            made += visitor.decide(moves, max)
        else:
            visitor.next_round()
    expect(page.locator(".verdict")).to_be_visible()
    expect(page.locator(".chart :is(.dot, .unvalued)")).to_have_count(
        len(made), timeout=PATIENCE_MS
    )


@pytest.mark.firefox
def test_a_built_in_game_is_played_to_its_end(browse, hasp):
    visitor = browse(hasp)
    visitor.page.wait_for_selector("[data-key=deal]")
    assert len(visitor.page.evaluate("[...progress].filter((share) => share > 0)")) > 1
    assert visitor.page.locator(".tile").count() == 1
    assert visitor.page.locator("input[value=friend]").count() == 0
    deal(visitor, players=2, targetScore=1)
    hint_and_finish(visitor)


def test_a_trained_game_of_your_own_is_played_to_its_end_with_storage_refused(browse, tmp_path):
    save(practised("whist", 2000), weights := tmp_path / "weights")
    build("site", "whist", "--load", WHIST, "--weights", weights, "--out", tmp_path / "games/cards")
    visitor = browse(tmp_path, REFUSE_STORAGE)
    deal(visitor, **{"option-tricks": 3, "option-target": 1})
    hint_and_finish(visitor)


@pytest.mark.usefixtures("chromium")
def test_a_match_goes_on_offline_in_a_second_tab_and_with_storage_full(browse, hasp):
    visitor = browse(hasp)
    visitor.decide(deal(visitor), max)
    moves, log, page = visitor.offered(), visitor.log(), visitor.page
    page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    visitor.stop_host()
    page.evaluate(MARK_SNAPSHOT, False)
    page.reload()
    assert (visitor.offered(), visitor.log()) == (moves, log)
    page.keyboard.press("h")
    assert visitor.starred() <= set(moves)
    assert page.evaluate(MARK_SNAPSHOT, True)

    other = Visitor(page.context.new_page())
    other.page.set_default_timeout(PATIENCE_MS)
    other.page.goto(page.url)
    other.decide(other.offered(), max)
    expect(page.locator(".log li").nth(len(log))).to_be_attached()

    other.offered()
    assert not page.evaluate(MARK_SNAPSHOT, False)
    page.close()
    other.page.evaluate(FILL_STORAGE)
    for _ in range(2):
        moves, log = other.offered(), other.log()
        other.decide(moves, max)
        expect(other.page.locator(".log li").nth(len(log))).to_be_attached()


@pytest.mark.usefixtures("chromium")
def test_a_new_build_is_taken_whole_and_from_no_open_page(browse, hasp, tmp_path):
    shutil.copytree(hasp, tmp_path / "host")
    folder = tmp_path / "host/games/cards"
    visitor = browse(tmp_path / "host")
    page = visitor.page
    page.evaluate("navigator.serviceWorker.ready.then(() => {})")

    def is_new():
        page.wait_for_selector("[data-key=deal], [data-move]")
        return "new.pack" in page.evaluate("fetch('engine/manifest.js').then((it) => it.text())")

    engine = {f.name: f.read_bytes() for f in (folder / "engine").iterdir()}
    engine = {name.replace(".pack", "new.pack"): data for name, data in engine.items()}
    engine["manifest.js"] = engine["manifest.js"].replace(b'.pack"', b'new.pack"')
    files = build_site([GAMES["hasp"]], engine)
    # The host dates files to the second.
    for upload, state in [({"engine/worker.js": b"stale"}, "redundant"), ({}, "installed")]:
        write_folder(folder, files | upload)
        later = time.time() + 100 - 50 * len(upload)
        for file in folder.rglob("*"):
            os.utime(file, (later, later))
        assert page.evaluate(UPDATE) == state
    # The host no longer has the network that this page's bots will want.
    visitor.decide(deal(visitor), max)
    moves = visitor.offered()

    other = page.context.new_page()
    other.goto(f"{visitor.url}icon.svg")
    page.reload()
    assert not is_new()
    other.close()
    page.evaluate("sessionStorage.loads = 0")
    page.add_init_script("sessionStorage.loads++")
    page.reload(wait_until="commit")
    page.wait_for_function("() => sessionStorage.loads === '2'")
    assert (is_new(), visitor.offered()) == (True, moves)
    visitor.faults.clear()


@pytest.mark.usefixtures("chromium")
def test_tables_of_a_later_release_are_refused_and_left_alone(browse, hasp):
    visitor = browse(hasp)
    deal(visitor)
    count_in_version_2 = """() => new Promise((resolve) => {
      indexedDB.open("facedown /games/cards/", 2).onsuccess = ({ target: { result } }) => {
        const counting = result.transaction("tables").objectStore("tables").count();
        counting.onsuccess = () => resolve(counting.result);
      };
    })"""
    assert visitor.page.evaluate(count_in_version_2) == 1
    visitor.page.click("[data-key=new]")
    visitor.page.click("[data-key=deal]")
    expect(visitor.page.locator("#notices")).to_contain_text("a later release of Facedown")
    assert visitor.page.evaluate(count_in_version_2) == 1
    visitor.faults.clear()


def test_a_broken_download_is_explained(browse, hasp, tmp_path):
    shutil.copytree(hasp, tmp_path / "host")
    next(tmp_path.rglob("hasp.*.pack")).write_text("<h1>Our front page</h1>")
    notices = browse(tmp_path / "host").page.locator("#notices")
    expect(notices).to_contain_text("The game could not start")
    expect(notices).to_contain_text("is not the file that was built")
