"""Rounds, scores, notes and prompts on the general board, and how honest its figures are."""

import re

from tests.web.ending import finish
from tests.web.test_own import MARKUP, server, sit  # noqa: F401
from tests.web.visitor import expect

# ruff: noqa: F811

# With its long notes and two hands, Fines is higher than a phone, where it has to scroll.
TALL = 1024


def texts(visitor, query):
    return visitor.page.locator(query).all_text_contents()


def plate(visitor, name):
    return visitor.page.get_by_role("group", name=name, exact=True)


def answer_with(visitor, method, answer):
    visitor.page.route(f"**/{method}", lambda route: route.fulfill(json=answer))


def test_notes_prompts_and_moves_name_the_players(sit):
    visitor = sit("fines")
    visitor.offered()
    assert texts(visitor, ".headline > *") == ["Round 1", "Lowest score wins", "trumps Spades"]
    expect(plate(visitor, "Chip").locator(".note")).to_have_text(f"paid 1, {MARKUP}")
    expect(plate(visitor, "You").locator(".note")).to_have_count(0)
    assert texts(visitor, ".prompt") == ["Your turn. Pay Bolt or Chip."]
    assert texts(visitor, ".choice") == ["pay Bolt", "pay Chip"]
    assert texts(visitor, "[aria-label=bank] .tag") == ["Bolt", "Chip"]
    assert visitor.page.locator("main img").count() == 0
    assert visitor.layout_faults() == []
    visitor.page.click("[data-key=language]")
    assert texts(visitor, ".choice") == ["pay ボルト", "pay チップ"]


def test_a_round_waits_with_its_hands_on_show_even_through_a_reload(sit):
    visitor = sit("fines")
    visitor.offered()
    own = visitor.page.locator(".hand [aria-label*=' of ']").count()
    visitor.play("pay seat 1")
    for _ in range(2):
        visitor.page.wait_for_selector("[data-key=next-round]:enabled")
        assert texts(visitor, ".announcements li") == [
            "You pass the buck to Bolt, and your turn is over",
            "You scored +10.125: a debt to Bolt.",
            "Chip scored +0.1.",
        ]
        expect(visitor.page.locator(".plate svg.card")).to_have_count(4)
        assert visitor.page.locator(".hand [aria-label*=' of ']").count() == own == 2
        assert texts(visitor, ".plate .final") == ["0 pts", "0.1 pts", "10.125 pts"]
        assert visitor.layout_faults() == []
        visitor.page.reload()
    visitor.next_round()
    visitor.offered()
    expect(visitor.page.locator(".plate svg.card")).to_have_count(0)


def test_each_round_is_told_once_and_the_sheet_is_exact(sit):
    visitor = sit("fines", height=TALL, hands=4)
    finish(visitor, max)
    log = visitor.log()
    assert [line for line in log if re.fullmatch(r"Round \d\.", line)] == [
        f"Round {number}." for number in (1, 2, 3, 4)
    ]
    for words in ("You scored +20.1", "is over. Score", "A die of 6", "were shuffled"):
        assert sum(words in line for line in log) == 4
    expect(visitor.page.locator(".plate svg.card")).to_have_count(4)
    visitor.page.click("[data-key=sheet]")
    assert texts(visitor, "dialog tbody td") == ["+20.1", "0", "+0.1"] * 4
    assert texts(visitor, "dialog tfoot td") == ["80.4", "0", "0.4"]


def test_values_that_are_scores_are_shown_as_scores(sit):
    visitor = sit("fines", height=TALL, hands=1)
    visitor.offered()
    visitor.page.click("[data-key=hint]")
    expect(visitor.page.locator(".ranking b")).to_have_text(
        [re.compile(r"10\.1$"), re.compile(r"20\.1$")]
    )
    assert texts(visitor, ".hint h2 small") == ["Expected score (lowest is best)"]
    best, worst = visitor.page.eval_on_selector_all(
        ".ranking li", "rows => rows.map((row) => +row.style.getPropertyValue('--share'))"
    )
    assert 1 > best > worst > 0
    visitor.set(iterations=2000)
    finish(visitor, max)
    assert texts(visitor, ".chart .level") == ["21.0", "15.5", "10.0"]
    assert "Better: pay Bolt." in visitor.page.inner_text(".mistake")
    assert texts(visitor, ".mistake small") == ["Your move 1"]


def test_a_refused_option_is_explained_at_its_field(visit):
    visitor = visit("fines")
    visitor.set(bot="random")
    for option, words in (("hands", f"nine are enough {MARKUP}"), ("cards", "Try others")):
        visitor.page.click("[data-key=reset]")
        visitor.deal(**{f"option-{option}": 10})
        field = visitor.page.locator(f".field:has([name=option-{option}])")
        expect(field.locator(".fault")).to_contain_text(words)
        expect(field.locator("input")).to_be_focused()
        expect(visitor.page.locator(".notice")).to_have_count(0)


def test_a_rough_hint_looks_rough(sit):
    visitor = sit("whist", tricks=2)
    first, second = visitor.offered()
    candidates = [
        {"move": first, "value": 0.6, "visits": 900, "standardError": 0.01},
        {"move": second, "value": 0.49, "visits": 12, "standardError": 0.14, "rough": True},
    ]
    answer_with(visitor, "GetHint", {"move": first, "candidates": candidates})
    visitor.page.click("[data-key=hint]")
    expect(visitor.page.locator(".ranking :is(b, small)")).to_have_text(
        ["60%", "±2%", "≈49%", "±28%"]
    )
    expect(visitor.page.locator(".hint")).to_contain_text("as few as 12 playouts")
    expect(visitor.page.locator("[aria-label$='roughly 49%'] .badge")).to_have_text("≈49%")


def test_a_hint_without_values_says_so(sit):
    visitor = sit("whist", tricks=2)
    moves = visitor.offered()
    candidates = [{"move": move} for move in moves]
    answer_with(
        visitor, "GetHint", {"move": moves[0], "candidates": candidates, "fallback": "No deal"}
    )
    visitor.page.click("[data-key=hint]")
    expect(visitor.page.locator(".hint p")).to_contain_text(["No move could be valued", "No deal"])
    expect(visitor.page.locator(f"[data-move='{moves[0]}'] .badge.best")).to_have_count(1)


def test_a_review_of_few_playouts_gives_no_praise(sit):
    visitor = sit("poker", hands=2)
    visitor.set(iterations=1)
    finish(visitor, min)
    review = visitor.page.inner_text(".review")
    assert re.search(r"too few playouts to judge (\d+) of your \1 choices", review)
    assert "Well played" not in review
