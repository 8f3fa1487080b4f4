"""No level makes an error that any person would see, and none is kept from a real gain."""

from functools import cache
from itertools import islice

import numpy as np
import pytest

import facedown
from benchmarks.sense import BOTS, ERRORS, chances, errs, is_coup
from facedown.search.bots import knowledge_of
from facedown.search.driver import think
from facedown.search.network import Network
from facedown.search.race import Race
from facedown.search.ranking import rank
from facedown.search.weights import SHIPPED, Weights
from facedown.v1.bot_service_pb2 import Bot
from tests.engine.dealing import play, spades_match
from tests.engine.playing import view_of
from tests.search import situations

ROUNDS = {"spades": 200, "hasp": 250, "oh_hell": 80, "hearts": 80}
every_bot = pytest.mark.parametrize("bot", BOTS)


@cache
def chances_in(game):
    return list(chances(game, ROUNDS[game], first_seed=50_000))


@pytest.mark.parametrize("error", ERRORS, ids=lambda error: error.wrong_moves.__name__)
def test_an_obvious_error_is_not_made_in_real_play(error):
    some = [chance for chance in chances_in(error.game) if chance.error is error][:40]
    assert len(some) >= 3
    made = [(bot, c) for bot in BOTS for seed, c in enumerate(some) if errs(bot, c, seed)]
    assert [(bot, chance) for bot, chance in made if not is_coup(chance)] == []
    assert len(made) <= len(some) * len(BOTS) / 10


@every_bot
@pytest.mark.parametrize("scores", [[0, 0], [-120, 360], [360, -120]])
def test_a_nil_is_covered_at_any_score(bot, scores):
    for seed, case in enumerate(islice(situations.nils_to_cover(), 12)):
        position = {"spades": case.position["spades"] | {"scores": scores}}
        view = view_of(position)
        if view.position.in_trick == 3 and view.hand.bit_count() > 5:
            assert think(view, Bot(name=bot, iterations=600, seed=seed)).move in case.right


@pytest.mark.parametrize("bot", BOTS[:2])
@pytest.mark.parametrize(
    ("seen", "hand", "bids", "cards", "right"),
    [
        pytest.param(
            {"seat": 0, "dealer": 0, "round": 1, "scores": [143, 160], "bags": [3, 0]},
            "D6 S9 SJ",
            (2, 5, 3, 0),
            """H4 HA H6 HJ  DA D9 D2 D8  C9 C2 C3 CJ  C5 CK CA C8  H8 H2 HK H3  H5 S7 S8 HQ
               C4 C6 CT C7  DJ D7 DT D3  H7 S2 S6 D4  DK D5 ST DQ  H9 S3 S5""",
            "play:D6",
            id="its playouts would lose the nil anyway",
        ),
        pytest.param(
            {"seat": 3, "dealer": 1, "round": 13, "scores": [380, -50], "bags": [1, 4]},
            "C3 CJ D9 H9 HK S6 SJ",
            (4, 0, 4, 1),
            """DQ D5 DK D8  H7 HJ H5 H2  DT D2 D7 DJ  C5 C2 C9 C4  D3 D6 H8 DA  HQ CQ H6 HA
               HT H4 D4""",
            "play:H9",
            id="its policy would like the king",
        ),
    ],
)
def test_a_nil_is_not_given_up_for_cards_that_the_level_has_forgotten(
    bot, seen, hand, bids, cards, right
):
    moves = [f"bid:{bid}" for bid in bids] + [f"play:{card}" for card in cards.split()]
    view = view_of({"spades": seen | {"hand": hand.split(), "moves": moves}})
    assert {think(view, Bot(name=bot, seed=seed)).move for seed in range(10)} == {right}


@pytest.mark.parametrize("bot", BOTS[:2])
def test_a_bid_that_cannot_be_kept_is_not_made_though_the_policy_likes_it(bot):
    shipped = SHIPPED.load("spades", "policy")
    bold = Network(shipped.rows)
    rows = np.asarray(bold.array())
    rows[:] = shipped.array()
    # The first row is the output of the bids' head, and this one is a nil's own.
    rows[1024] += 4 * np.sign(rows[0])
    bold.round()
    weights = Weights({"spades/policy": bold})
    for seed, case in enumerate(islice(situations.aces_of_spades(), 40)):
        view = view_of(case.position)
        assert np.argmax(knowledge_of(view, bot, weights).logits()) == 0
        assert think(view, Bot(name=bot, seed=seed), weights=weights).move in case.right


@every_bot
def test_a_doubted_move_is_played_for_a_clear_gain_and_only_then(bot):
    def choice(view, doubted):
        knowledge = knowledge_of(view, bot)
        knowledge.doubt(sum(1 << card for card, move in view.moves.items() if move in doubted))
        race = Race(view.info_set, 1, knowledge)
        race.run(400, 1e9, facedown.Cancel())
        return view.moves[rank(view, [race])[0].move]

    def last_seat(bid, cards):
        match = spades_match(["D9", "D5", "D6", f"{cards} C2 C3 C4 H2 H3 H4 H5 S2 S3 S4"])
        return view_of(play(match, f"bid:4 bid:4 bid:3 bid:{bid} D9 D5 D6").observation(3))

    ducks = {"play:D2", "play:D3"}
    assert choice(last_seat(0, "DT D3 D2"), ducks) in ducks
    assert choice(last_seat(1, "D4 D3 D2"), ducks) == "play:D4"


def test_not_every_move_can_be_doubted():
    view = view_of(spades_match(["C", "D", "H", "S"]).observation(0))
    with pytest.raises(ValueError, match="only some"):
        knowledge_of(view, "casual").doubt(sum(1 << move for move in view.moves))
