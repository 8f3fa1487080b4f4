"""Tables with friends, each in a browser of their own."""

import json
import re

import pytest

from facedown.engine.match import restore
from tests.web.test_own import MARKUP, server  # noqa: F401
from tests.web.visitor import expect

LONG_NAME = "Hubert Wolfeschlegelsteinhausenbergerdor"


def host(visitor, *seats, name="Ana", **fields):
    """Deals for friends in those seats, and gives their links."""
    visitor.fill_in(**fields, **{f"seat{seat}": "friend" for seat in seats})
    visitor.page.fill("input[name=nickname]", name)
    visitor.deal()
    return [visitor.link(seat) for seat in seats]


def meet(visit, follow, game, seat, name="Bo", **fields):
    ana = visit(game)
    ana.set(bot="random", iterations=30)
    [link] = host(ana, seat, **fields)
    ana.page.keyboard.press("Escape")
    friend = follow(link).join(name)
    friend.set(iterations=30)
    return ana, friend


def take_turns(*visitors, until=lambda: False):
    """Each plays whatever their page offers, until the match is over. Gives the moves of each."""
    made = {visitor: [] for visitor in visitors}
    while not until() and not all(v.page.locator(".verdict").count() for v in visitors):
        for visitor in visitors:
            if visitor.page.locator("[data-move]").count():
                moves = visitor.offered()
                assert moves == visitor.position()["legalMoves"]
                assert visitor.layout_faults() + visitor.out_of_sight() == []
                made[visitor] += visitor.decide(moves, max)
            elif visitor.page.locator("[data-key=next-round]:enabled").count():
                visitor.next_round()
            else:
                visitor.page.wait_for_timeout(50)
    return list(made.values())


def hand(visitor):
    cards = visitor.page.locator(".hand .held")
    cards.first.wait_for()
    return set(cards.evaluate_all("all => all.map((card) => card.dataset.piece)"))


def names(visitor, query):
    return visitor.page.locator(f"{query} .who b").all_text_contents()


@pytest.mark.firefox
def test_two_friends_play_a_match_and_its_rematch(visit, follow):
    ana = visit("oh_hell")
    [link] = host(ana, 2, players=3, tricks=2, schedule="down")
    expect(ana.page.locator(".roster [data-seat='2']")).to_contain_text("Not here yet")
    expect(ana.page.locator(".company p")).to_have_text("Waiting for Player 3 to join.")
    ana.page.click("[data-key=copy-2]")
    expect(ana.page.locator("[data-key=copy-2]")).to_have_text("Copied")

    bo = follow(link, language="ja")
    expect(bo.page.locator(".tagline")).to_have_text("オーヘルに招待されています")
    assert names(bo, ".roster") == ["Ana", "ボルト", "あなた"]
    assert "#" not in bo.page.url
    assert bo.layout_faults() == []
    bo.page.click("[data-key=language]")
    bo.join(MARKUP)
    expect(ana.page.locator(".company p")).to_have_text(f"{MARKUP} has joined.")
    expect(ana.page.locator("dialog input[type=text]")).to_have_count(0)
    ana.page.keyboard.press("Escape")
    assert hand(ana).isdisjoint(hand(bo))
    assert [names(bo, edge) for edge in (".left", ".right", ".bottom")] == [
        ["Ana"],
        ["Bolt"],
        ["You"],
    ]

    made = take_turns(ana, bo)
    match = restore(json.loads(bo.call("GetRecord")["record"]))
    assert made == [[move for mover, move in match.moves if mover == seat] for seat in (0, 2)]
    for visitor, seat in ((ana, 0), (bo, 2)):
        assert visitor.page.inner_text(".verdict").startswith("You") == (seat in match.winners)
    assert f"{MARKUP} bid {made[1][0][4:]}." in ana.log()
    assert f"You bid {made[1][0][4:]}." in bo.log()
    assert ana.page.locator("main img").count() == 0
    everything = ana.page.evaluate("JSON.stringify([localStorage, sessionStorage, calls])")
    assert bo.keys["seatTokens"][0] not in everything

    expect(bo.page.locator("[data-key=again]")).to_be_disabled()
    ana.page.get_by_role("button", name="Rematch").click()
    bo.page.get_by_role("button", name="Join the rematch").click()
    ana.keys["tableId"] = bo.keys["tableId"] = ana.last_call("CreateRematch")["answer"]["tableId"]
    expect(bo.page.locator(".verdict")).to_have_count(0)
    assert hand(bo) == set(bo.position()["observation"]["ohHell"]["hand"])
    assert hand(ana) == set(ana.position()["observation"]["ohHell"]["hand"])
    assert names(ana, ".right") == [MARKUP]


@pytest.mark.firefox
def test_a_link_serves_one_browser_and_is_sent_to_no_server(visit, follow):
    ana = visit("hasp")
    ana.fill_in(seat2="friend")
    expect(ana.page.get_by_role("group", name="Player 3 (partner)")).to_be_visible()
    ana.page.click("[data-key=deal]")
    expect(ana.page.locator(".fault")).to_have_text("Enter a name.")
    [link] = host(ana, 2)
    ana.page.goto(link)
    expect(ana.page.get_by_role("alert")).to_contain_text("That link is for your friend")

    bo = follow(link)
    sent = []

    def note(request):
        sent.append(f"{request.url} {request.headers}")

    # Firefox reports the modules that a reload cuts off.
    bo.page.wait_for_selector("[data-key=join]")
    bo.page.on("request", note)
    bo.page.reload()
    cards = hand(bo.join("Bo"))
    bo.page.goto("about:blank")
    bo.page.goto(link)
    assert hand(bo) >= cards
    bo.page.remove_listener("request", note)
    assert sent
    for secret in (ana.keys["invitations"][2], bo.keys["seatTokens"][0]):
        assert secret not in "".join(sent)

    expect(follow(link).page.get_by_role("alert")).to_contain_text("used in another browser")
    bo.page.goto(link[:-1])
    expect(bo.page.get_by_role("alert")).to_contain_text("leads to no table")


def test_a_join_whose_answer_is_lost_keeps_the_seat(visit, follow, chromium):
    [link] = host(visit("hasp"), 1)
    page = follow(link).page

    def lose_the_answer(route):
        route.fetch()
        route.fulfill(status=500, json={"code": "internal"})

    page.route("**/JoinTable", lose_the_answer, times=1)
    page.fill("input[name=nickname]", "Bo")
    page.click("[data-key=join]")
    expect(page.get_by_role("alert")).to_contain_text("That did not work")
    page.goto(link)
    expect(page.locator(".company p")).to_have_text("Playing with Ana.")


def test_bots_take_over_from_absent_friends_and_hints_can_be_off(visit, follow):
    ana = visit("oh_hell")
    first, second = host(ana, 1, 2, players=3, tricks=3)
    bo = follow(first).join("Bo")
    cards = hand(bo)
    expect(bo.page.locator("[data-key=hint]")).to_have_count(1)
    ana.page.uncheck("[data-key=hints]")
    expect(bo.page.locator(".company p")).to_have_text(
        "Hints are off. Waiting for Player 3 to join."
    )
    expect(bo.page.locator("[data-key=hint]")).to_have_count(0)
    bo.page.click("[data-key=players]")
    expect(bo.page.locator("dialog :is(input, .roster button)")).to_have_count(0)
    bo.page.keyboard.press("Escape")

    for seat, status in ((1, "A bot stands in"), (2, "Bot")):
        ana.page.click(f"[data-key=hand-over-{seat}]")
        ana.page.click("[data-key=sure]")
        expect(ana.page.locator(f"[data-seat='{seat}'] > .small")).to_have_text(status)
    assert ana.last_call("HandOverSeat")["request"]["bot"] == {"name": "casual"}
    ana.page.keyboard.press("Escape")
    moves = ana.offered()
    heard = ana.page.evaluate("JSON.stringify(calls)")
    assert not any(f'"{card}"' in heard for card in cards)
    ana.play(moves[0])
    ana.offered()
    expect(bo.page.locator(".prompt")).to_have_text("A bot is playing for you.")

    bo.page.click("[data-key=reclaim]")
    expect(ana.page.locator(".company p")).to_have_text("Bo is back.")
    assert all(take_turns(ana, bo))
    expect(ana.page.locator(".company p")).to_have_text("Playing with Bo.")
    expect(follow(second).page.get_by_role("alert")).to_contain_text("handed its seat to a bot")


def test_only_a_token_that_came_in_a_link_is_passed_on(visit, follow, start_server):
    token = "a-token-for-this-test"
    guarded = start_server(token=token)
    ana = visit("hasp", at=guarded, fragment=f"#access={token}")
    [link] = host(ana, 1)
    assert "#" not in ana.page.url
    assert hand(follow(link).join("Bo"))

    ana = visit("hasp", at=guarded)
    ana.page.locator("dialog input").fill(token)
    ana.page.keyboard.press("Enter")
    [link] = host(ana, 1)
    assert token not in link
    expect(ana.page.locator("dialog")).to_contain_text("will be asked for this server's token")


def test_basketball_from_the_other_end(visit, follow):
    ana, bo = meet(visit, follow, "basketball", 1, name=LONG_NAME, ownThrows=80)
    take_turns(ana, bo, until=lambda: len(set(ana.position()["scores"])) > 1)
    scores = list(map(str, ana.position()["scores"]))
    expect(ana.page.locator(".digits")).to_have_text(scores)
    expect(bo.page.locator(".digits")).to_have_text(scores[::-1])
    expect(bo.page.locator(".bench .who")).to_have_text(["YouFT 60%", "AnaFT 80%"])
    assert bo.page.locator(".bench-0 .card.back").count() == 0
    ana.page.set_viewport_size({"width": 320, "height": 568})
    assert ana.layout_faults() == []


@pytest.mark.parametrize(("game", "rules"), [("hearts", {}), ("hasp", {"targetScore": 1})])
def test_a_long_name_fits_and_the_sides_are_the_friends_own(visit, follow, game, rules):
    ana = visit(game)
    [link] = host(ana, 3, name=LONG_NAME, **rules)
    ana.page.keyboard.press("Escape")
    bo = follow(link).join("Bolt")
    take_turns(ana, bo, until=lambda: any(line.startswith("You played") for line in bo.log()))
    assert names(ana, ".felt") == ["Bolt (2)", "Chip", "Bolt (4)", "You"]
    assert names(bo, ".felt") == [LONG_NAME, "Bolt", "Chip", "You"]
    if game == "hearts":
        assert re.findall(r"You passed .* to (.*)\.", "\n".join(bo.log())) == [LONG_NAME] * 3
    else:
        expect(bo.page.locator(".top .facts")).to_contain_text("Partner")
        expect(bo.page.locator(".score .name")).to_have_text(["Their team", "Your team"])


def test_the_general_board_from_another_seat(visit, follow):
    ana, bo = meet(visit, follow, "whist", 1, **{"option-tricks": 2, "option-target": 1})
    expect(bo.page.locator(".hand .held")).to_have_count(2)
    assert names(bo, ".baize") == ["Chip", "Dot", "Ana", "You"]
    _, made = take_turns(ana, bo)
    assert made == bo.own_moves() != []
    assert "2 cards went from “deck” to Ana's hand." in bo.log()
    assert sum(line.startswith("You played") for line in bo.log()) == len(made)
    assert sum(line.startswith("Bo played") for line in ana.log()) == len(made)

    # With the table gone, the friend waits for no rematch.
    ana.call("DeleteTable", ownerToken=ana.keys["ownerToken"])
    expect(bo.page.get_by_role("button", name="Play again")).to_be_enabled()
