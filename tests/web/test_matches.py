"""Each game is played to its end in a browser."""

import json
import re

import pytest

import facedown
from facedown.engine.match import restore
from facedown.search.bots import BOTS
from facedown.search.seeds import derive
from tests.web.ending import NAMES, finish
from tests.web.visitor import expect


@pytest.mark.parametrize(("players", "target", "width"), [(4, 6, 1024), (3, 1, 320), (2, 1, 390)])
@pytest.mark.firefox
def test_hasp(visit, players, target, width):
    visitor = visit("hasp", width=width).deal(players=players, targetScore=target)
    # The last move in order is never a wild call, which could leave three players level for long.
    match = finish(visitor, max if target == 1 else None)
    assert match.seats == players
    shown = visitor.page.locator(".score b").all_inner_texts()
    assert shown == list(map(str, match.scores))
    assert visitor.page.inner_text(".target").split() == ["Play", "to", str(target)]
    assert sum(line.startswith("Round ") for line in visitor.log()) == match.round + 1
    assert match.round > 0 or target == 1
    expect(visitor.page.locator(".sheet tbody tr")).to_have_count(match.round + 1)
    ending = visitor.page.inner_text(".verdict + .remark")
    assert re.fullmatch(r"(Card points: You.*\d|\w+ called .*)\. .* scored \d\.", ending)


def test_basketball(visit):
    visitor = visit("basketball", width=320, height=568).deal()
    match = finish(visitor)
    assert visitor.page.locator(".digits").all_inner_texts() == list(map(str, match.scores))

    # The commentary accounts for every attack and every point.
    log = "\n".join(visitor.log())
    assert log.count(" attacked slot ") == 34
    assert log.count("The last minute!") == 1
    baskets = [int(points) for points in re.findall(r"(\d+) points", log)]
    throws = [int(made) for made in re.findall(r"Free throws: (\d) of", log)]
    assert set(baskets) == {2, 3}
    assert sum(baskets) + sum(throws) == sum(match.scores) - 120
    for block, outcome in re.findall(r"answered: (.*)\.\n(.*)", log):
        uniform = re.search(r"against (\w+)", outcome)[1]
        assert ("Blocked!" in outcome) == (uniform in block or block == "Perfect block")


def level_game():
    """The seed and the match of a game that ends level, played as a table's `greedy` would."""
    for seed in range(500):
        match, turn = facedown.new_match("basketball", seed=seed), 0
        while not match.over:
            seat = match.turn
            turn += seat == 1
            luck = derive(seed, f"bot/1/{turn}")
            match.play(facedown.best_move(match.observation(seat), "greedy", seed=luck).move, seat)
        if len(set(match.scores)) == 1:
            return seed, match
    raise AssertionError("no game ended level")


@pytest.mark.firefox
def test_a_level_game_shows_its_shoot_out(visit):
    visitor = visit("basketball", width=320)
    seed, match = level_game()
    visitor.set(seed=seed)
    page = visitor.deal().page
    visitor.offered()
    # Clicking through a whole game is slow, so the page only follows this one.
    seat = {"seatToken": visitor.keys["seatTokens"][0]}
    for turn, move in enumerate((move for mover, move in match.moves if mover == 0), 1):
        while not (view := visitor.call("GetView")["view"]).get("turn"):
            visitor.call("PollEvents", **seat, after=view["sequence"], waitMs=10_000)
        visitor.call("PlayMove", **seat, turn=turn, move=move)
    expect(page.locator(".verdict")).to_contain_text(NAMES[match.winners[0]])

    made = "\N{EN DASH}".join(map(str, match.observation(0).basketball.shoot_out))
    assert page.locator(".digits").all_inner_texts() == list(map(str, match.scores))
    expect(page.locator(".clock")).to_have_text(f"Shoot-out{made}")
    assert f"Shoot-out: {made}." in visitor.log()
    turns = re.findall(r"(\w+) made (\d) of (\d)", "\n".join(visitor.log()))
    assert [(who, tried) for who, _, tried in turns[:2]] == [("You", "3"), ("Bolt", "3")]
    totals = [sum(int(hits) for _, hits, _ in turns[seat::2]) for seat in (0, 1)]
    assert totals == match.observation(0).basketball.shoot_out
    assert visitor.layout_faults() == []


@pytest.mark.parametrize(("players", "tricks", "width"), [(7, 3, 320), (5, 4, 1280)])
def test_oh_hell(visit, players, tricks, width):
    visitor = visit("oh_hell", width=width).deal(players=players, tricks=tricks)
    match = finish(visitor)
    assert (match.seats, match.rules.oh_hell.tricks) == (players, tricks)
    for name, score in zip(NAMES, match.scores, strict=False):
        plate = visitor.page.get_by_role("group", name=name, exact=True)
        expect(plate.locator(".final")).to_have_text(re.compile(rf"^{score} pts?$"))
    seats = visitor.position()["ohHell"]["seats"]
    assert visitor.page.locator(".sheet tbody small").all_inner_texts() == [
        f"bid {seat['bid']}\ntook {seat.get('tricks', 0)}" for seat in seats
    ]


def test_the_record_is_saved_as_a_file(visit, chromium):
    visitor = visit("oh_hell").deal(tricks=1)
    visitor.play_to_the_end(min)
    with visitor.page.expect_download() as saving:
        visitor.page.click("[data-key=save]")
    assert restore(json.loads(saving.value.path().read_text(encoding="utf-8"))).over


@pytest.mark.firefox
def test_the_review_marks_mistakes_and_shows_their_positions(visit):
    visitor = visit("oh_hell").deal(tricks=4)
    page = visitor.page
    made = visitor.play_to_the_end(max)
    review = visitor.last_call("GetReview")["answer"]["review"]
    mistakes = [move for move in review["moves"] if move.get("mistake")]
    assert mistakes[0]["move"] == made[0] == "bid:4"
    expect(page.locator(".chart .slip")).to_have_count(len(mistakes))
    expect(page.locator(".chart .level").last).to_have_text(f"{review['topScore']}.0")

    stages = ["Before the first trick", "Trick 1", "Trick 2", "Trick 3", "Trick 4"]
    wanted = [stages[made.index(move["move"])] for move in mistakes]
    expect(page.locator(".mistake small")).to_have_text(wanted)

    page.locator(".mistake").first.click()
    expect(page.locator(".remark")).to_have_text(stages[0])
    better = mistakes[0]["bestMove"].replace("bid:", "Bid ")
    expect(page.locator(".prompt")).to_have_text(f"You chose Bid 4. Better: {better}.")
    expect(page.locator(".hand .held")).to_have_count(4)
    expect(page.locator(".choice:has(.best)")).to_have_accessible_name(re.compile(better))
    expect(page.locator("[data-move]")).to_have_count(0)
    page.click("[data-key=back]")
    expect(page.locator(".hand .held")).to_have_count(0)


def test_the_review_calls_no_move_better_within_the_noise(visit):
    close = {"move": "bid:0", "value": 0.5, "bestMove": "bid:1", "bestValue": 0.52, "loss": 0.02}
    review = {"review": {"moves": [close | {"standardError": 0.03, "sequence": 2}]}}
    visitor = visit("oh_hell").deal(tricks=2)
    visitor.page.route("**/GetReview", lambda route: route.fulfill(json=review))
    visitor.play_to_the_end(min)
    visitor.page.locator(".chart .column").first.click()
    expect(visitor.page.locator(".prompt")).to_contain_text("nothing was clearly better")
    expect(visitor.page.locator(".board .best, .dock .best")).to_have_count(0)


def test_the_dealer_is_told_why_a_bid_is_missing(visit):
    visitor = visit("oh_hell")
    seed = next(
        seed
        for seed in range(99)
        if facedown.new_match("oh_hell", seed=seed).observation(0).oh_hell.dealer == 0
    )
    visitor.set(seed=seed)
    [missing] = {f"bid:{bid}" for bid in range(8)} - set(visitor.deal().offered())
    expect(visitor.page.locator(".why")).to_contain_text(f"you may not bid {missing[4:]}:")


@pytest.mark.parametrize("game", ["hasp", "basketball", "oh_hell", "hearts"])
def test_a_hint_values_each_move_and_places_each_unseen_card(visit, game):
    visitor = visit(game, width=320).deal()
    page = visitor.page
    moves = visitor.offered()
    page.click("[data-key=hint]")
    hint = visitor.last_call("GetHint")["answer"]

    expect(page.locator(".ranking li")).to_have_count(len(moves))
    expect(page.locator(f"[data-move='{hint['move']}'] .best").first).to_be_visible()
    assert len(visitor.starred()) == (3 if game == "hearts" else 1)
    for candidate in hint["candidates"]:
        badge = page.locator(f"[data-move='{candidate['move']}'] .badge").first.inner_text()
        scale, precision = (17, 0.051) if game == "oh_hell" else (100, 0.51)
        assert badge.startswith("≈") == candidate.get("rough", False)
        assert float(badge.strip("≈%")) == pytest.approx(candidate["value"] * scale, abs=precision)
    rows = page.locator(".beliefs tbody tr").all_inner_texts()
    assert len(rows) == len({belief["card"] for belief in hint["beliefs"]})
    assert all(98 <= sum(map(int, re.findall(r"(\d+)%", row))) <= 102 for row in rows)
    assert visitor.layout_faults() == []

    visitor.decide(moves, max)
    expect(page.locator(".hint, .badge")).to_have_count(0)


def test_the_lobby_sends_the_level_and_the_rules(visit):
    visitor = visit("hasp")
    levels = visitor.page.locator("input[name=level]")
    expect(levels).to_have_count(4)
    assert {level.get_attribute("value") for level in levels.all()} <= set(BOTS)
    visitor.page.click("summary")
    expect(visitor.page.locator("input[name=V10]")).to_have_attribute("placeholder", "4")
    visitor.deal(level="strong", tie="TIE_DEFENDERS", targetScore=30, V10=11).offered()
    assert visitor.asked_for["players"] == [{}] + [{"bot": {"name": "strong"}}] * 3
    assert visitor.position()["observation"]["hasp"]["rules"] == {
        "players": 4,
        "targetScore": 30,
        "tie": "TIE_DEFENDERS",
        "cardValues": {"V10": 11},
    }

    visitor.page.click("[data-key=new]")
    visitor.deal(game="basketball", layout="LAYOUT_COLUMNS", ownThrows=80, otherThrows=35).offered()
    rules = visitor.position()["observation"]["basketball"]["rules"]
    assert rules == {"layout": "LAYOUT_COLUMNS", "freeThrow": [0.8, 0.35]}
    free = visitor.page.locator(".slot.free .tag").all_inner_texts()
    assert free == ["7", "14", "20", "25", "29"]
