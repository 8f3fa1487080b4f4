"""What the page keeps: settings, the match in progress, and the way back."""

import re

import pytest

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


def test_settings_outlast_a_reload_until_the_defaults_are_restored(visit):
    visitor = visit()
    page = visitor.page
    visitor.fill_in(game="basketball", level="expert", ownThrows=75)
    page.reload()
    expect(page.locator("input[name=ownThrows]")).to_have_value("75")
    expect(page.get_by_label("Expert")).to_be_checked()
    page.click("[data-key=reset]")
    page.reload()
    expect(page.locator("input[name=ownThrows]")).to_have_value("60")
    expect(page.get_by_label("Casual")).to_be_checked()


def test_an_older_tab_keeps_what_a_newer_one_has_set(visit):
    visitor = visit("basketball")
    visitor.page.wait_for_selector(".lobby")
    with visitor.page.context.new_page() as newer:
        newer.goto(visitor.url)
        newer.press("input[name=ownThrows]", "ArrowUp")
        expect(visitor.page.locator("input[name=ownThrows]")).to_have_value("61")
    visitor.deal(otherThrows=40)
    assert visitor.asked_for["rules"]["basketball"]["freeThrow"] == [0.61, 0.4]


def test_a_rounds_result_waits_through_a_reload_and_stays_on_the_sheet(visit):
    visitor = visit("hasp").deal(players=2)
    page = visitor.page
    visitor.play_a_round()
    result = page.inner_text(".play"), visitor.log()
    page.reload()
    assert visitor.offered() == []
    assert (page.inner_text(".play"), visitor.log()) == result

    visitor.next_round()
    moves = visitor.offered()
    page.reload()
    assert visitor.offered() == moves != []
    page.click("[data-key=sheet]")
    totals = page.locator("dialog tfoot td").all_inner_texts()
    assert totals == list(map(str, visitor.position()["scores"]))


def test_the_last_trick_can_be_looked_up(visit):
    visitor = visit("oh_hell").deal(players=3)
    for _ in range(3):
        visitor.play(visitor.offered()[0])
    visitor.offered()
    visitor.page.click("[data-key=last-trick]")
    played = re.findall(r"(\w+) played (.*)\.", "\n".join(visitor.log()))
    assert visitor.last_trick() == played[3:6]


@pytest.mark.firefox
def test_back_leads_to_the_lobby_and_forward_to_the_match(visit):
    visitor = visit("oh_hell").deal()
    page, moves = visitor.page, visitor.offered()
    page.go_back()
    expect(page.locator("input[name=tricks]")).to_be_visible()
    page.go_forward()
    assert visitor.offered() == moves

    page.goto("about:blank")
    page.goto(f"{visitor.url}/?game=oh_hell")
    assert visitor.offered() == moves
    page.go_back()
    expect(page.locator("input[name=tricks]")).to_be_visible()
