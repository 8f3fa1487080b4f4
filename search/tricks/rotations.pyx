"""How well a deal suits each seat, against the same hands passed round the table."""

from libc.stdint cimport uint64_t

from facedown.engine.bits cimport count, lowest, nth
from facedown.engine.game cimport MAX_SEATS, News, Outcome, State, Turn
from facedown.engine.rng cimport Rng, draw
from facedown.engine.tricks.play cimport Play
from facedown.engine.tricks.position cimport MAX_OPTIONS, TrickGame, TrickInfoSet
from facedown.search.tricks.playouts cimport Playouts
from facedown.search.tricks.policy cimport Policy


def deal_luck(
    TrickInfoSet info_set not None, Policy policy not None, list hands, list openings, Rng seed,
    int playouts,
):
    """By seat: the policy's mean reward with these hands, less that over all their rotations.

    The information set is of a round's start. Each rotation is as likely a deal as this one, so
    the mean is exactly 0, however few the playouts. `openings` are the parts of the hands from
    which the first move is chosen.
    """
    cdef TrickGame game = policy.game
    cdef State start
    cdef Play* play = <Play*>&start
    cdef double rewards[MAX_SEATS]
    cdef int seats = game.seats, shift, seat, move
    _check(info_set, policy, hands, openings, playouts)
    luck = [0.0] * seats
    for shift in range(seats):
        start = info_set.known
        for seat in range(seats):
            play.hands[seat] = openings[(seat + shift) % seats]
        game.dealt(play)
        move = _likeliest(policy, &start)
        for seat in range(seats):
            play.hands[seat] = hands[(seat + shift) % seats]
        _play_out(Playouts(policy), &start, move, seed, playouts, rewards)
        for seat in range(seats):
            luck[seat] += rewards[seat] / playouts * ((shift == 0) - 1.0 / seats)
    return luck


cdef _check(TrickInfoSet info_set, Policy policy, list hands, list openings, int playouts):
    cdef TrickGame game = policy.game
    cdef uint64_t hand, opening, left = ~(<Play*>&info_set.known).gone
    if game is not info_set.game or info_set.position.length or playouts < 1:
        raise ValueError("that is not the start of the policy's round")
    for _, hand, opening in zip(range(game.seats), hands, openings, strict=True):
        if hand & ~left or count(hand) != game.tricks or not opening or opening & ~hand:
            raise ValueError("no such deal")
        left ^= hand


cdef int _likeliest(Policy policy, const State* state) noexcept nogil:
    cdef float logits[MAX_OPTIONS]
    cdef uint64_t legal = policy.game.turn(state).legal
    cdef int option, best = 0
    policy.rate(state, legal, logits)
    for option in range(count(legal)):
        best = option if logits[option] > logits[best] else best
    return lowest(nth(legal, best))


cdef void _play_out(
    Playouts player, const State* start, int move, Rng rng, int playouts, double* rewards
) noexcept nogil:
    cdef State state
    cdef Outcome outcome
    cdef News news
    cdef Turn turn
    cdef Rng luck
    cdef int seat, _playout
    for seat in range(player.policy.game.seats):
        rewards[seat] = 0
    for _playout in range(playouts):
        state, luck = start[0], draw(&rng)
        turn = player.policy.game.apply(&state, move, &luck, &news)
        player.play_on(&state, turn, luck, 0)
        player.policy.game.playout(&state, &luck, &outcome)
        for seat in range(player.policy.game.seats):
            rewards[seat] += outcome.reward[seat]
