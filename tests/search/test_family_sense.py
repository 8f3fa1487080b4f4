"""Good sense in Hearts and Spades, over many generated positions of each kind."""

from functools import cache
from itertools import islice
from statistics import fmean

import pytest

import facedown
from facedown.games.hearts.moon import suspect
from facedown.search.bots import knowledge_of
from facedown.search.estimate import Standing
from facedown.search.knowledge import Knowledge
from facedown.search.race import Race
from facedown.search.ranking import rank
from tests.engine.dealing import hearts_match, play
from tests.engine.playing import view_of
from tests.search import situations

every_bot = pytest.mark.parametrize("bot", ["strong", "expert"])


@cache
def some(kind, *arguments):
    return list(islice(kind(*arguments), 12))


def move_of(bot, position, seed=0):
    iterations = 1000 if bot == "expert" else None
    return facedown.best_move(position, bot, iterations=iterations, seed=seed).move


def errors(bot, kind, *arguments):
    moves = [move_of(bot, case.position, seed) for seed, case in enumerate(some(kind, *arguments))]
    cases = zip(moves, some(kind, *arguments), strict=True)
    return [(move, case.position) for move, case in cases if move not in case.right]


@every_bot
def test_hearts_stops_the_moons_that_a_rule_player_lets_through(bot):
    def player(view):
        return move_of(bot, view.describe().observation)

    made = [moon.is_made(*chance, player) for moon, *chance in some(situations.moons_to_stop)]
    # It may rightly save its high heart for a later trick, which then never comes.
    assert sum(made) <= 1


@every_bot
def test_hearts_gets_rid_of_the_queen_when_it_safely_can(bot):
    assert len(errors(bot, situations.queens_to_shed)) <= 1


@every_bot
@pytest.mark.parametrize("wins", [True, False])
def test_hearts_ends_the_match_only_when_that_wins_it(bot, wins):
    assert errors(bot, situations.queens_that_end_the_match, wins) == []


@pytest.mark.parametrize(
    ("cards", "shooter"),
    [
        ("C2 CA C3 C4 CK D2 C6 C7", None),
        ("C2 CA C3 C4 CK H2 C6 C7", None),
        ("C2 CA C3 C4 CK H2 C6 C7 HK", 1),
        ("C2 CA C3 C4 CK H2 C6 C7 HK HA H3 H4", None),
    ],
)
def test_a_seat_is_suspected_once_it_reaches_for_all_the_points(cards, shooter):
    hands = ["C2 C7 H4", "CA CK HK", "C3 H2 HA D2 D3 D4 D5 D6 D7 D8 D9 DT DJ", "C4 C6 H3"]
    match = play(hearts_match(hands), cards)
    assert (suspect(view_of(match.observation(3))) or [None])[0] == shooter


def test_a_suspect_gets_more_high_cards_but_only_in_deals_that_fit():
    for moon, history, seat in some(situations.moons_to_stop):
        view = view_of(play(hearts_match(moon.hands), history).observation(seat))
        plain, wary = (
            knowledge.sample_places(1, 300)
            for knowledge in (Knowledge(view.info_set), knowledge_of(view, "strong"))
        )
        cards = [card for card, _ in view.unseen()]
        for other in {0, 1, 2, 3} - {seat}:
            assert sum(wary[c][other] for c in cards) == sum(plain[c][other] for c in cards)
            assert not any(wary[c][other] for c in cards if view.position.ruled_out(other) >> c & 1)
        assert sum(c % 13 * (wary[c][moon.shooter] - plain[c][moon.shooter]) for c in cards) > 0


def test_beliefs_about_a_suspect_are_chances_and_not_fears():
    said, was = [], []
    for seed in range(90):
        match = facedown.new_match("hearts", seed=seed, rules={"rounds": 1})
        while not match.over:
            seen = match.observation(match.turn)
            if shooter := suspect(view_of(seen)):
                place, hand = f"seat:{shooter[0]}", match.observation(shooter[0]).hearts.hand
                for belief in facedown.best_move(seen, iterations=1, seed=1, beliefs=True).beliefs:
                    if belief.card[1] in "KA":
                        said.append(sum(p.chance for p in belief.places if p.name == place))
                        was.append(belief.card in hand)
            match.play(facedown.best_move(seen, iterations=1, seed=seed).move)
    assert len(said) > 500
    assert fmean(said) == pytest.approx(fmean(was), abs=0.08)


@every_bot
@pytest.mark.parametrize("kind", [situations.nils_to_cover, situations.nils_to_break])
def test_spades_covers_its_partners_nil_and_attacks_the_other_sides(bot, kind):
    # Now and then the contract is worth more.
    assert len(errors(bot, kind)) <= 1


@every_bot
@pytest.mark.parametrize("kind", [situations.aces_of_spades, situations.tenth_bags])
def test_spades_bids_no_nil_with_the_ace_and_takes_no_trick_that_harms_it(bot, kind):
    assert errors(bot, kind) == []


@every_bot
def test_spades_leaves_its_partners_trick_alone_unless_a_long_search_would_not(bot):
    for move, position in errors(bot, situations.partners_sure_tricks):
        assert facedown.best_move(position, iterations=30_000, seed=99).move == move


def undoubted(position):
    """One deal is too few to clear any doubt."""
    view = view_of(position)
    race = Race(view.info_set, 0, knowledge_of(view, "expert"))
    race.run(len(view.moves), 99, facedown.Cancel())
    return {view.moves[e.move] for e in race.estimates() if e.standing != Standing.DOUBTED}


def test_spades_trumps_its_partners_trick_only_for_a_clear_gain():
    for seed, case in enumerate(islice(situations.partners_sure_tricks(), 90)):
        view = view_of(case.position)
        race = Race(view.info_set, seed, knowledge_of(view, "expert"))
        race.run(4000, 99, facedown.Cancel())
        # An answer's values would not do, as they are pooled with those of doubted cards.
        values = {view.moves[e.move]: e.reward.value for e in race.estimates()}
        if (move := view.moves[rank(view, [race])[0].move]) not in case.right:
            # The gain is over what it would play instead, which is not another doubted card.
            instead = case.right & undoubted(case.position) or case.right
            assert values[move] - max(map(values.get, instead)) > 0.01, case.position


@pytest.mark.parametrize("jack", [False, True])
def test_beliefs_allow_for_what_the_seat_that_we_passed_to_gave_away(jack):
    said, was = [], []
    for seed in range(100):
        match = facedown.new_match("hearts", seed=seed, rules={"jackOfDiamonds": jack})
        for _ in range(12):
            seen = match.observation(match.turn)
            match.play(facedown.best_move(seen, iterations=1, seed=seed).move)
        left = (match.turn + 1) % 4
        answer = facedown.best_move(
            match.observation(match.turn), iterations=1, seed=1, beliefs=True
        )
        chances = {
            belief.card: sum(p.chance for p in belief.places if p.name == f"seat:{left}")
            for belief in answer.beliefs
        }
        hand = match.observation(left).hearts.hand
        assert sum(chances.values()) == pytest.approx(len({*hand} & {*chances}), abs=0.01)
        high = [card for card in chances if card[1] in "QKA"]
        said += [chances[card] for card in high]
        was += [card in hand for card in high]
    assert fmean(said) == pytest.approx(fmean(was), abs=0.035)
