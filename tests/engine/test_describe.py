"""What `describe` works out for a user interface."""

from google.protobuf.json_format import MessageToDict

import facedown
from tests.engine.dealing import basketball_match, hasp_match, oh_hell_match, play
from tests.engine.test_hasp import MIXED


def test_hasp():
    moves = "trump:P predict:minor V7 predict:great V9 predict:pass P1 predict:pass P6 B1 B3"
    description = facedown.describe(play(hasp_match(MIXED), moves).observation(0))
    details = MessageToDict(description.hasp, always_print_fields_with_no_presence=True)
    assert (description.game, description.phase, description.to_move) == ("hasp", "play", [3])
    assert not description.legal_moves
    assert (details["trumps"], details["pot"], details["points"]) == ("P", 3, [0, 8])
    assert details["tricks"] == [{"leader": 0, "cards": ["V7", "V9", "P1", "P6"], "winner": 1}]
    assert details["trick"] == {"leader": 1, "cards": ["B1", "B3"], "winner": 2}
    assert details["seats"][:2] == [
        {"side": 0, "cardsHeld": 6, "prediction": "minor", "shown": ["V8"], "tricks": 0},
        {"side": 1, "cardsHeld": 5, "prediction": "great", "shown": [], "tricks": 1},
    ]
    assert "result" not in details
    assert "Trumps: P and V. Pot: 3" in description.text
    assert "Seat 0 holds: G1 G2 V8 Y1 Y2 Y3" in description.text


def test_hasp_before_trumps_are_named():
    details = facedown.describe(hasp_match(MIXED).observation(2)).hasp
    assert (details.trumps, [seat.cards_held for seat in details.seats]) == ("", [3] * 4)
    assert MessageToDict(details.trick) == {"leader": 0}


def test_oh_hell():
    match = play(oh_hell_match(["SA S2", "SK H2", "HA D4"], "H9"), "bid:0 bid:2")
    seats = facedown.describe(match.observation(0)).oh_hell.seats
    assert [seat.HasField("bid") for seat in seats] == [True, True, False]
    description = facedown.describe(play(match, "bid:1 S2 SK HA").observation(2))
    assert (description.legal_moves, description.scores) == (["play:D4"], [0, 0, 1])
    assert MessageToDict(description.oh_hell) == {
        "trumps": "H",
        "handSize": 2,
        "trick": {"leader": 2},
        "tricks": [{"leader": 0, "cards": ["S2", "SK", "HA"], "winner": 2}],
        "seats": [
            {"cardsHeld": 1, "bid": 0},
            {"cardsHeld": 1, "bid": 2},
            {"cardsHeld": 1, "bid": 1, "tricks": 1},
        ],
    }
    ended = facedown.describe(play(match, "D4 SA H2").observation(2))
    assert (ended.phase, ended.scores, ended.winners) == ("match_over", [10, 1, 11], [2])
    assert not ended.oh_hell.HasField("trick")


def test_basketball():
    match = basketball_match(["R2 R3 R4", "B2 B4 B5"], {27: "W2", 28: "W6", 26: "R5"})
    opening = facedown.describe(match.observation(1))
    assert (opening.phase, opening.to_move) == ("open", [0, 1])
    assert len(opening.basketball.unseen) == 23
    play(match, "open:R2 open:B2 attack:27 attack:28 attack:26 block:RB")
    description = facedown.describe(match.observation(1))
    details = description.basketball
    assert (description.phase, description.to_move, description.scores) == ("attack", [1], [63, 60])
    assert (details.free_slots, details.attacks_left) == ([21, 22, 23, 29], 31)
    assert (details.can_substitute, details.last_minute) == (True, False)
    assert (details.block_tokens, len(details.unseen)) == ([2, 1], 21)
    assert {"R3", "R4"} <= set(details.unseen)
    assert "Seat 1 attacks with W6; seat 0 has R5" in description.text
    assert "[29:?]" in description.text
