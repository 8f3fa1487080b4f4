"""Reloads, lost connections, lost tables and tokens."""

import re

import pytest

from facedown.server.app import running
from facedown.server.settings import Settings
from tests.web.visitor import expect


@pytest.mark.firefox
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


def test_a_move_whose_answer_is_lost_is_played_once(visit, chromium):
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


def test_a_match_that_the_server_lacks_is_kept_until_it_is_let_go(visit):
    visitor = visit("hasp").deal()
    page, moves = visitor.page, visitor.offered()
    resume = page.get_by_role("button", name="Back to your match")
    unknown = {"status": 404, "json": {"code": "not_found", "message": "no such table"}}
    page.route("**/GetView", lambda route: route.fulfill(**unknown), times=1)
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("does not have your match")
    assert visitor.layout_faults() == []
    resume.click()
    assert visitor.offered() == moves

    visitor.call("DeleteTable", ownerToken=visitor.keys["ownerToken"])
    page.click("[data-key=forget]")
    expect(resume).to_have_count(0)
    assert visitor.deal().offered()


def test_the_notice_of_an_unreachable_server_goes_when_it_is_back(visit):
    page = visit("hasp").page
    page.wait_for_selector(".lobby")
    page.route("**/facedown.v1.*/*", lambda route: route.abort())
    page.click("[data-key=deal]")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    page.unroute("**/facedown.v1.*/*")
    expect(page.get_by_role("alert")).to_be_empty()


def test_rules_that_the_server_refuses_are_explained_in_the_pages_language(visit):
    visitor = visit("hasp")
    page = visitor.page
    page.click("summary")
    expect(page.locator(".card-values input")).to_have_count(28)
    for field in page.locator(".card-values input").all():
        field.fill("0")
    visitor.deal()
    notice = page.get_by_role("alert")
    expect(notice).to_contain_text("must total at least 10 points")
    page.click("[data-key=language]")
    expect(notice).to_contain_text("合計10点以上")
    assert not re.search("[A-Za-z]", notice.inner_text())


def test_an_invalid_field_is_shown_even_if_it_is_folded_away(visit):
    visitor = visit("hasp")
    page = visitor.page
    page.click("summary")
    visitor.fill_in(V10=21)
    page.click("summary")
    page.click("[data-key=deal]")
    expect(page.locator("input[name=V10]")).to_be_focused()
    expect(page.locator("input[name=V10]")).to_have_accessible_description(re.compile("0 to 20"))
    assert "CreateTable" not in page.evaluate("calls")


@pytest.mark.firefox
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
