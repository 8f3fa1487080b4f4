"""Plays a match out on the page, and holds what it shows to the server's record."""

import json
import random
import re

from facedown.engine.match import restore
from tests.web.visitor import expect

NAMES = ["You", "Bolt", "Chip", "Dot", "Echo", "Flux", "Gear"]


def finish(visitor, choose=None):
    """Plays on, at random by default, and checks the ending against the saved record."""
    page = visitor.page
    made = visitor.play_to_the_end(choose or random.Random(1).choice)
    expect(page.locator(".chart :is(.dot, .unvalued)")).to_have_count(len(made))
    page.click("[data-key=save]")
    match = restore(json.loads(visitor.last_call("GetRecord")["answer"]["record"]))
    assert match.over
    assert [move for seat, move in match.moves if seat == 0] == made
    verdict = page.inner_text(".verdict")
    assert verdict.startswith("You") == (0 in match.winners)
    assert 0 in match.winners or all(NAMES[seat] in verdict for seat in match.winners)
    assert visitor.layout_faults() == []
    assert not re.search(r"undefined|NaN|false|\[object", page.inner_text("body"))
    return match
