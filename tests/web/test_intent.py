"""Input meant for one decision never answers the next."""

import re

import pytest

import facedown
from tests.web.visitor import expect

HOLD_TIMERS = """() => {
  const [wait, held] = [setTimeout, []];
  window.setTimeout = (act) => held.push(act);
  window.releaseTimers = () => {
    window.setTimeout = wait;
    for (const act of held) act();
  };
}"""


def naming_trumps(visit):
    """Here the person decides twice in a row: trumps, and then a call."""
    visitor = visit("hasp")
    seed = next(seed for seed in range(99) if facedown.new_match("hasp", seed=seed).turn == 0)
    visitor.set(seed=seed)
    visitor.deal().offered()
    return visitor


def centre(piece):
    box = piece.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.mark.firefox
def test_a_slow_double_click_on_a_trump_makes_no_call(visit):
    visitor = naming_trumps(visit)
    page = visitor.page
    visitor.play("trump:B")
    page.dispatch_event("[data-move='predict:all']", "click", {"detail": 2})
    visitor.play("predict:pass")
    visitor.offered()
    assert visitor.own_moves() == ["trump:B", "predict:pass"]


def test_enter_pressed_again_and_again_makes_one_move(visit):
    visitor = naming_trumps(visit)
    page = visitor.page
    visitor.set(timeScale=5)
    page.focus("[data-move='trump:B']")
    page.keyboard.press("Enter")
    page.wait_for_selector(".choices-predict")
    for _ in range(3):
        page.keyboard.press("Enter")
    expect(page.locator("[data-move='predict:pass']")).to_be_focused()
    assert visitor.own_moves() == ["trump:B"]


def test_two_taps_on_a_column_attack_once(visit):
    visitor = visit("basketball").deal(layout="LAYOUT_COLUMNS")
    page = visitor.page
    while not (moves := visitor.offered())[0].startswith("attack"):
        visitor.play(moves[0])
    before = visitor.own_moves()
    visitor.set(timeScale=5)
    spot = centre(page.locator(f"[data-move='{moves[0]}']"))
    page.mouse.click(*spot)
    # The bot has replied, and the next decision is in sight.
    expect(page.locator(".prompt")).to_have_text(re.compile("Defend|Attack a free"))
    assert page.locator("[data-move]").count() == 0
    page.mouse.click(*spot)
    visitor.offered()
    assert visitor.own_moves() == [*before, moves[0]]


def test_a_finger_that_comes_down_before_a_decision_opens_makes_no_move(visit, chromium):
    visitor = naming_trumps(visit)
    page = visitor.page
    touchscreen = page.context.new_cdp_session(page)

    def touch(kind, *points):
        touchscreen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    page.evaluate(HOLD_TIMERS)
    visitor.play("trump:B")
    x, y = centre(page.locator(".choices-predict .choice").last)
    touch("touchStart", {"x": x, "y": y})
    page.evaluate("releaseTimers()")
    visitor.offered()
    touch("touchEnd")
    touchscreen.detach()
    visitor.play("predict:pass")
    visitor.offered()
    assert visitor.own_moves() == ["trump:B", "predict:pass"]


def test_a_move_is_shown_to_be_on_its_way(visit):
    visitor = naming_trumps(visit)
    page, held = visitor.page, []
    page.route("**/PlayMove", lambda route: held.append(route), times=1)
    visitor.play("trump:B")
    expect(page.locator(".prompt.busy")).to_have_text("Sending: Trumps: River…")
    expect(page.locator(".chosen")).to_have_accessible_name("Trumps: River")
    assert page.locator("[data-move]").count() == 0
    while not held:
        page.wait_for_timeout(10)
    held[0].continue_()
    assert "predict:pass" in visitor.offered()
    expect(page.locator(".busy, .chosen")).to_have_count(0)
