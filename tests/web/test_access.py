"""The page on a phone, by keyboard, by ear, in Japanese and at each speed."""

import re

import pytest

from tests.web.visitor import expect

TEXT_SHAPES = """async (code) => {
  const shape = (text) => typeof text === "function" ? text.length
    : typeof text === "string" ? "text"
    : Object.fromEntries(Object.entries(text).map(([key, part]) => [key, shape(part)]));
  return shape((await import(`./js/texts/${code}.js`)).default);
}"""
COUNT_FLIGHTS = """() => {
  const animate = Element.prototype.animate;
  window.flights = 0;
  Element.prototype.animate = function (...how) {
    window.flights += 1;
    return animate.apply(this, how);
  };
}"""
CUT_BESIDE = """(trumps) => {
  const words = document.createTreeWalker(document.querySelector(".stat b .chip"),
    NodeFilter.SHOW_TEXT);
  words.lastChild().data = trumps;
  return [...document.querySelectorAll(".stat > .name")]
    .filter((name) => name.scrollWidth > name.clientWidth).map((name) => name.textContent);
}"""
TIME_THE_LOG = """() => {
  window.times = [];
  new MutationObserver(() => window.times.push(performance.now()))
    .observe(document.querySelector(".log"), { childList: true });
}"""


def test_every_table_fits_every_screen(visit):
    visitor = visit("oh_hell", width=320, language="ja")
    page = visitor.page
    for players in range(3, 8):
        visitor.deal(players=players, tricks=51 // players)
        bids = visitor.offered()
        assert visitor.layout_faults() == [], players
        visitor.play(bids[0])
        visitor.offered()
        for width in (1024, 620, 320):
            page.set_viewport_size({"width": width, "height": 768})
            assert visitor.layout_faults() == [], (players, width)
        page.click("[data-key=new]")
        assert visitor.layout_faults() == []


@pytest.mark.parametrize(("width", "height"), [(320, 568), (844, 390)])
@pytest.mark.parametrize(
    ("game", "rules"),
    [
        ("spades", {}),
        ("hearts", {}),
        ("hasp", {"players": 3}),
        ("oh_hell", {"players": 6, "tricks": 8}),
        ("basketball", {}),
    ],
)
@pytest.mark.firefox
def test_a_phone_shows_all_that_a_decision_needs(visit, game, rules, width, height):
    visitor = visit(game, width=width, height=height, language="ja" if width > 320 else "en")
    visitor.deal(**rules)
    for _ in range(3):
        moves = visitor.offered()
        assert visitor.layout_faults() + visitor.out_of_sight() == []
        visitor.decide(moves, min)


@pytest.mark.firefox
def test_a_phone_shows_the_names_of_hasps_teams_whole_beside_any_trumps(visit):
    visitor = visit("hasp", width=320, height=568).deal(players=4)
    visitor.decide(visitor.offered(), max)
    visitor.offered()
    for trumps in ("Forest", "Meadow", "River", "Canyon", "Village only"):
        assert visitor.page.evaluate(CUT_BESIDE, trumps) == [], trumps
    assert visitor.layout_faults() + visitor.out_of_sight() == []


@pytest.mark.firefox
def test_a_match_by_keyboard_alone_is_announced(visit):
    visitor = visit("oh_hell")
    page, keyboard = visitor.page, visitor.page.keyboard
    visitor.fill_in(tricks=2)
    keyboard.press("Enter")

    focused = page.locator("[data-move]:focus")
    expect(focused).to_have_accessible_name("Bid 0")
    expect(page.locator("#announcer p").last).to_have_text("How many tricks will you take?")
    keyboard.press("h")
    expect(page.locator("#announcer p").last).to_have_text(re.compile(r"Hint: Bid \d"))
    keyboard.press("ArrowRight")
    bid = focused.get_attribute("data-move").removeprefix("bid:")
    assert bid != "0"
    keyboard.press("Enter")
    for _ in range(2):
        expect(focused).to_have_accessible_name(re.compile(r"\w+ of (Club|Diamond|Spade|Heart)s"))
        keyboard.press("Enter")

    expect(page.locator("[data-key=again]")).to_be_focused()
    assert f"You bid {bid}." in visitor.log()
    assert page.locator("#announcer p").all_inner_texts()[-4:-1] == visitor.log()[-3:]


@pytest.mark.firefox
def test_japanese_follows_the_browser_and_can_be_changed_in_a_match(visit):
    visitor = visit("hasp", language="ja-JP").deal()
    page = visitor.page
    visitor.offered()
    expect(page.locator("html")).to_have_attribute("lang", "ja")
    assert not re.search("[A-Za-z]", page.inner_text("main"))
    page.get_by_role("button", name="遊び方").click()
    expect(page.locator("dialog")).to_contain_text("Christian Kruchten と Dennis Kirps")
    page.keyboard.press("Escape")

    page.get_by_role("button", name="English").click()
    assert visitor.log()[0].startswith("Round 1.")
    page.reload()
    expect(page).to_have_title("Hasp · Facedown")


def test_both_languages_have_every_text(visit):
    page = visit().page
    page.wait_for_selector(".lobby")
    english = page.evaluate(TEXT_SHAPES, "en")
    assert english["hasp"]["title"] == "text"
    assert page.evaluate(TEXT_SHAPES, "ja") == english


def test_no_two_suits_or_uniforms_differ_only_in_colour(visit):
    page = visit().page
    page.wait_for_selector(".lobby")
    drawings = page.evaluate("""async () => {
      const art = await import("./js/art/cards.js");
      const { haspCard } = await import("./games/hasp/art.js");
      const { face } = await import("./games/basketball/court.js");
      return [
        ...[..."YGBPV"].map((suit) => haspCard(`${suit}5`)),
        ...[..."CDSH"].map((suit) => art.playingCard(`${suit}5`)),
        ...[..."RBW"].map((uniform) => face(`${uniform}5`)),
      ].map((card) => card.innerHTML);
    }""")
    # Colour comes only from the class of the card's outer element, which is left out here.
    assert not any(re.search("fill|suit-|uniform-", drawing) for drawing in drawings)
    assert len(set(drawings)) == 12


@pytest.fixture(params=["no-preference", "reduce"])
def motion(request, tab, chromium):
    tab.emulate_media(reduced_motion=request.param)
    yield request.param
    tab.emulate_media(reduced_motion="null")


def test_bots_are_paced_and_cards_fly_unless_motion_is_unwanted(visit, motion):
    visitor = visit("oh_hell").deal(players=3, tricks=2)
    page = visitor.page
    visitor.play(visitor.offered()[0])
    card = visitor.offered()[0]
    page.click("[data-key=speed]")
    page.get_by_label("Fast", exact=True).check()
    page.keyboard.press("Escape")
    visitor.set(timeScale=1)
    page.evaluate(COUNT_FLIGHTS)
    page.evaluate(TIME_THE_LOG)

    visitor.play(card)
    visitor.play(visitor.offered()[0])
    expect(page.locator(".verdict")).to_be_visible()
    moves = [line for line in visitor.log() if " played " in line]
    times = page.evaluate("times")
    gaps = zip(moves[1 - len(times) :], times, times[1:], strict=False)
    waits = [end - start for line, start, end in gaps if not line.startswith("You")]
    assert len(waits) >= 2
    assert min(waits) > 300
    assert (page.evaluate("flights") > 0) == (motion == "no-preference")
