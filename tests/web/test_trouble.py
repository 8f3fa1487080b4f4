"""Reloads, lost connections, lost tables and tokens."""

from facedown.server.app import running
from facedown.server.settings import Settings
from tests.web.visitor import expect


def test_reloading_resumes_the_match(visit):
    visitor = visit().deal(game="basketball")
    page = visitor.page
    for _ in range(2):
        visitor.play(visitor.offered()[0])
    before = visitor.offered(), visitor.log(), page.inner_text(".board")

    page.reload()
    assert (visitor.offered(), visitor.log(), page.inner_text(".board")) == before
    page.goto(visitor.url)
    assert visitor.offered() == before[0]
    page.click("[data-key=new]")
    page.get_by_role("button", name="Back to your match").click()
    assert visitor.offered() == before[0]


def test_play_goes_on_after_the_server_restarts(visit, tmp_path):
    def serve(port):
        return running(Settings(port=0, http_port=port, grace_seconds=0, data_dir=tmp_path))

    with serve(0) as first:
        visitor = visit("oh_hell", at=first).deal(tricks=2)
        bid = visitor.offered()[0]
    notices = visitor.page.get_by_role("alert")
    expect(notices).to_contain_text("The connection is lost")
    visitor.play(bid)

    with serve(int(first.http_url.rpartition(":")[2])):
        assert len(visitor.play_to_the_end(min)) == 2
        expect(notices).to_be_empty()
        assert bid in visitor.position()["observation"]["ohHell"]["moves"]


def test_a_move_whose_answer_is_lost_is_played_once(visit):
    visitor = visit("oh_hell").deal()
    page = visitor.page

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.route("**/PlayMove", lose_the_answer, times=1)
    with page.expect_response("**/PlayMove") as retry:
        visitor.play(visitor.offered()[0])
    assert retry.value.ok
    assert visitor.offered() == visitor.position()["legalMoves"]
    assert sum(line.startswith("You bid") for line in visitor.log()) == 1
    expect(page.get_by_role("alert")).to_be_empty()


def test_a_table_that_is_gone_leads_back_to_the_lobby(visit):
    visitor = visit("hasp").deal()
    visitor.offered()
    visitor.call("DeleteTable", ownerToken=visitor.keys["ownerToken"])
    expect(visitor.page.get_by_role("alert")).to_contain_text("no longer on the server")
    expect(visitor.page.get_by_role("button", name="Back to your match")).to_have_count(0)
    assert visitor.deal().offered()


def test_rules_that_the_server_refuses_are_explained(visit):
    visitor = visit("hasp")
    page = visitor.page
    page.click("summary")
    expect(page.locator(".card-values input")).to_have_count(28)
    for field in page.locator(".card-values input").all():
        field.fill("0")
    visitor.deal()
    expect(page.get_by_role("alert")).to_contain_text("must total at least 10 points")


def test_the_page_asks_for_the_servers_token(visit, start_server):
    token = "a-token-for-this-test"
    visitor = visit("oh_hell", at=start_server(token=token))
    page = visitor.page
    for typed, words in (("a-guess", "needs a token"), (f" {token} ", "did not accept")):
        expect(page.locator("dialog")).to_contain_text(words)
        page.locator("dialog input").fill(typed)
        page.keyboard.press("Enter")
    moves = visitor.deal().offered()
    page.reload()
    assert visitor.offered() == moves


def test_a_game_without_a_page_is_left_out(visit, tab):
    tab.route("**/games/hasp/game.js", lambda route: route.fulfill(status=404))
    visitor = visit("hasp")
    assert visitor.deal(game="oh_hell").offered()
    visitor.page.click("[data-key=new]")
    expect(visitor.page.locator(".tile.game-basketball")).to_be_visible()
    expect(visitor.page.locator(".tile.game-hasp")).to_have_count(0)
    assert "404" in visitor.faults.pop()
