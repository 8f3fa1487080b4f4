# Where the match will stand if every bid that can still be kept is kept. The policy plays to that.

from facedown.engine.bits cimport has
from facedown.engine.tricks.play cimport NO_CALL, Play
from facedown.games.spades.rules cimport NIL, TRICK_POINTS, Spades


cdef enum:
    USUAL_BID = 3           # stands in for one that another seat has yet to make
    NO_PENALTY = 9

# How near the match is to its end.
cdef enum:
    FAR, NEAR, ENDING, LAST_ROUND

cdef struct Prospect:
    int total
    int at_risk             # what a failed contract would take from it
    int nil_at_risk
    int room                # for bags before the penalty, up to 8, or NO_PENALTY

cdef struct Outlook:
    Prospect ours, theirs   # the other side with the highest total
    int stage


cdef inline Prospect prospect_of(Spades game, const Play* play, int side) noexcept nogil:
    cdef Prospect prospect = Prospect(game.scores[side], 0, 0, NO_PENALTY)
    cdef int bid = game.contract(play, side), seat, stake, half
    for half in range(1 + game.partners):
        seat = side + 2 * half
        bid += USUAL_BID * ((play.calls[seat] == NO_CALL) & (seat != play.seat))
        stake = (game.nil_value << has(play.blind, seat)) * (play.calls[seat] == NIL)
        prospect.total -= stake
        prospect.nil_at_risk += 2 * stake * (not play.taken[seat])
    cdef int lack = bid - game.counted(play, side), bags = max(-lack, 0)
    cdef int room = game.bag_limit - 1 - game.bags[side] - bags
    cdef int worth = 2 * TRICK_POINTS * bid * (lack <= play.tricks_left)
    prospect.total += prospect.nil_at_risk + worth - TRICK_POINTS * bid + bags
    prospect.at_risk = worth * (lack > 0)
    if game.bag_limit and game.bag_penalty:
        prospect.total -= game.bag_penalty * (room < 0)
        prospect.room = <int>min(<unsigned int>room, <unsigned int>NO_PENALTY - 1)
    return prospect


cdef inline Outlook outlook_of(Spades game, const Play* play) noexcept nogil:
    cdef Outlook outlook
    cdef Prospect other
    cdef int side = game.side_of(play.seat), step
    outlook.ours = prospect_of(game, play, side)
    outlook.theirs = prospect_of(game, play, 0 if side else 1)
    for step in range(1, game.sides if game.sides > 2 else 0):
        other = prospect_of(game, play, step)
        if step != side and other.total > outlook.theirs.total:
            outlook.theirs = other
    cdef int way = game.target - max(outlook.ours.total, outlook.theirs.total)
    outlook.stage = LAST_ROUND if game.rounds_after == 0 else ENDING if way <= 0 else (
        (way <= 100) | (game.rounds_after == 1)
    )
    return outlook
