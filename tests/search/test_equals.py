"""Cards that are equals share a playout, and no others do."""

from facedown.search.bots import knowledge_of
from facedown.search.race import Race
from facedown.search.worker import Cancel
from tests.engine.playing import view_of


def margins(position):
    view = view_of(position)
    race = Race(view.info_set, 1, knowledge_of(view, "expert"))
    race.run(8 * len(view.moves), 99, Cancel())
    return {view.moves[e.move][5:]: e.margin.value for e in race.estimates()}


def second_trick(hand, *trick):
    moves = [f"play:{card}" for card in ("C2", "CA", "C8", "C3", *trick)]
    seen = {"seat": (1 + len(trick)) % 4, "round": 3, "leader": 0, "hand": hand.split()}
    return {"hearts": seen | {"moves": moves}}


def test_touching_cards_are_equals_across_a_card_that_has_gone_but_not_one_that_is_out():
    found = margins(second_trick("C7 C9 CJ D3 D8 DK H4 H9 HQ S2 S7 S9", "C4"))
    assert found["C7"] == found["C9"] != found["CJ"]


def test_the_card_to_beat_parts_them():
    found = margins(second_trick("C4 C6 D4 D6 H2 H3 H4 H9 HQ S2 S7 S9", "D5", "D2", "D3"))
    assert found["D4"] != found["D6"]


def test_the_queen_of_spades_has_no_equal():
    found = margins(second_trick("C4 C6 D2 D3 D8 DK H4 H9 HQ ST SJ SQ", "S5"))
    assert found["ST"] == found["SJ"] != found["SQ"]
