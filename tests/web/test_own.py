"""Games written with `facedown.game`, on the general board."""

import re
from pathlib import Path

import pytest

from facedown.engine.loading import load_file
from facedown.server.app import running
from facedown.server.settings import Settings
from tests.support import REPOSITORY
from tests.web.ending import finish
from tests.web.visitor import expect

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("facedown.engine.registry._registered", {})
        for name in ("whist", "poker", "go_fish"):
            load_file(REPOSITORY / "examples" / "games" / f"{name}.py")
        load_file(Path(__file__).with_name("own_games.py"))
        folder = tmp_path_factory.mktemp("data")
        settings = Settings(port=0, http_port=0, cores=1, grace_seconds=0, data_dir=folder)
        with running(settings) as server:
            yield server


@pytest.fixture
def sit(visit):
    def sit(game, players=None, width=320, height=768, **options):
        visitor = visit(game, width=width, height=height)
        visitor.set(bot="random", iterations=30)
        fields = {f"option-{name}": value for name, value in options.items()}
        return visitor.deal(**fields, **({"players": players} if players else {}))

    return sit


@pytest.mark.firefox
def test_whist_is_played_by_tapping_cards(sit):
    visitor = sit("whist", tricks=3, target=1)
    moves = visitor.offered()
    assert visitor.page.locator(".hand button").count() == len(moves) == 3
    assert visitor.page.locator(".choice").count() == 0
    match = finish(visitor)
    log = visitor.log()
    played = [line for line in log if re.fullmatch(r"\w+ played \w+ of \w+ to “trick”\.", line)]
    assert len(played) == 12
    assert "3 cards went from “deck” to Bolt's hand." in log
    expect(visitor.page.locator(".sheet tbody tr")).to_have_count(1)
    assert re.findall(r"\d+", log[-1]) == [str(int(score)) for score in match.scores]


@pytest.mark.parametrize(("width", "height"), [(320, 568), (844, 390)])
def test_a_full_hand_and_its_table_are_in_sight(sit, width, height):
    visitor = sit("whist", width=width, height=height)
    for _ in range(4):
        moves = visitor.offered()
        assert visitor.layout_faults() + visitor.out_of_sight() == []
        visitor.play(moves[0])


def test_a_whole_trick_is_seen_before_it_is_taken(sit):
    visitor = sit("whist", tricks=2)
    move = visitor.offered()[0]
    visitor.page.evaluate("""() => {
      localStorage["facedown.v1.speed"] = '"fast"';
      window.sizes = new Set();
      const count = () => sizes.add(document.querySelectorAll("[aria-label=trick] .card").length);
      new MutationObserver(count).observe(document.querySelector(".board"), { childList: true });
    }""")
    visitor.play(move)
    visitor.offered()
    assert visitor.page.evaluate("[...sizes].sort()") == [0, 1, 2, 3, 4]


def test_the_last_trick_can_be_looked_up(sit):
    visitor = sit("whist", tricks=2)
    visitor.play(visitor.offered()[0])
    visitor.offered()
    visitor.page.get_by_role("button", name="Last trick").click()
    assert visitor.last_trick() == re.findall(r"(\w+) played (.*) to", "\n".join(visitor.log()))[:4]


def test_poker_is_played_by_buttons(sit):
    visitor = sit("poker", hands=2)
    finish(visitor, min)
    assert sum(" is over." in line for line in visitor.log()) == 2


def test_a_hint_places_the_unseen_cards_in_piles(sit):
    visitor = sit("go_fish")
    page, moves = visitor.page, visitor.offered()
    page.click("[data-key=hint]")
    expect(page.locator(".ranking li")).to_have_count(len(moves))
    headings = page.locator(".beliefs thead th").all_inner_texts()
    assert headings == ["Card", "Bolt's hand", "Chip's hand", "“pond”"]
    assert visitor.layout_faults() == []


@pytest.mark.firefox
def test_an_authors_texts_stay_text(sit):
    visitor = sit("odd_texts", 10, level=3, loud=True, motto="<i>", prizes="４、 0.5")
    page = visitor.page
    visitor.offered()
    assert f"<i> 3 True [4, 0.5] {MARKUP}" in visitor.log()
    expect(page.locator(".prompt")).to_contain_text("Nobody else will see it.")
    expect(page.locator(".hand svg.card")).to_have_count(2)
    visitor.play("deal")

    assert len(visitor.offered()) == 8
    assert visitor.log().count("Jolt chose in secret.") == 1
    expect(page.locator(".choice")).to_have_text(["keep"])
    page.click("[data-key=hint]")
    page.wait_for_selector(".beliefs")
    assert visitor.layout_faults() == []
    page.locator(".hand").get_by_role("button", name=MARKUP).click()
    page.wait_for_selector(".chart")
    assert visitor.own_moves() == ["deal", f"discard {MARKUP}"]
    assert visitor.layout_faults() == []

    page.click("[data-key=help]")
    assert page.locator(".rules p").all_inner_texts() == [
        "Bid <b>in secret</b>, then discard.",
        "- <script>alert(1)</script>\n- That is all.",
    ]
    assert page.locator(":is(main, dialog) :is(img, script, i)").count() == 0
