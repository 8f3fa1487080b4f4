"""What the policy sees in Oh Hell. Changing a feature here means training the weights again."""

cimport cython
from libc.stdint cimport uint64_t

from facedown.engine.bits cimport has, if_any, lowest, plain_count as count
from facedown.games.oh_hell.rules cimport BIDDING, BONUS, OhHell
from facedown.engine.tricks.play cimport NO_CALL, TRUMP_CLASS, Play, followers, next_seat
from facedown.search.lister cimport (
    Inlined, Lister, Tuned, capped, clamped, note, repeat, runs_tuned, skip, turn_to,
)
from facedown.search.tricks.counting cimport Counts, count_cards, count_out, note_card, note_hand
from facedown.search.tricks.decision cimport (
    Decision, Features, close_option, close_shared, open_head, start_decision,
)
from facedown.search.tricks.policy cimport FIRST_OPTION_ROW, HEAD_ROWS, Policy

# The heads: the bid, then leading and following for each distance from it.
cdef enum:
    BID = 0
    FIRST_PLAY = 1
    HEADS = 9

cdef enum:
    MISSED, MADE, ONE_SHORT, SHORT


cdef inline int distance(const Play* play, int seat) noexcept nogil:
    cdef int need = play.calls[seat] - play.taken[seat]
    return <int>if_any(<unsigned int>need > play.tricks_left, MISSED, min(need + MADE, <int>SHORT))


cdef inline Inlined describe(
    Policy policy, const Play* play, uint64_t legal, Features* features
) noexcept nogil:
    cdef Decision decision
    cdef Lister* lister = &decision.lister
    start_decision(&decision, features, policy.network)
    cdef int seat = play.seat, need = play.calls[seat] - play.taken[seat], step, move
    cdef int held = (play.seats - 1) * play.tricks_left - play.in_trick
    cdef int wanted = 0, bidders = 0, theirs, where, wins, spare
    cdef Counts counts
    # Only some of the unseen cards are in a hand. With half of them, the counts are unscaled.
    count_cards(&counts, play, 512 * held // max(count(~(play.gone | play.hands[seat])), 1))
    cdef int head = HEAD_ROWS * (
        BID if play.phase == BIDDING
        else FIRST_PLAY + 2 * distance(play, seat) + (play.in_trick != 0)
    )
    open_head(&decision, head)
    note_hand(lister, play, &counts)
    for step in range(1, play.seats):
        seat = next_seat(play, seat)
        theirs = 4
        if play.calls[seat] != NO_CALL:
            theirs = distance(play, seat)
            wanted += max(play.calls[seat] - play.taken[seat], 0)
            bidders += 1
        # The next three seats to play; or one that has played, and is or is not winning.
        where = <int>if_any(step <= counts.after, min(step - 1, 2), 3 + (seat == play.winner))
        repeat(lister, 10 * where + 2 * theirs + has(play.voids[seat], TRUMP_CLASS), 50)
    skip(lister, 50)
    note(lister, 5 * capped(play.tricks_left, 18) + play.seats - 3, 90)
    note(lister, 10 * clamped(need, 8) + capped(play.tricks_left, 10), 80)
    # How many more tricks the others want than their share, in halves.
    wanted = 2 * wanted - 2 * bidders * play.tricks_left // play.seats
    note(lister, 7 * clamped(wanted + 8, 17) + bidders, 119)
    note(lister, 2 * count_out(&counts, play.led, 12) + ((play.led & play.trumps) != 0), 24)
    if not (<OhHell>policy.game).is_usual:
        where = 2 * ((<OhHell>policy.game).scoring - 1) + policy.game.turns_up
        note(lister, 6 * clamped(need + 2, 6) + where, 36)
    close_shared(&decision)

    while legal:
        move = lowest(legal)
        legal &= legal - 1
        turn_to(lister, head + FIRST_OPTION_ROW)
        if play.phase == BIDDING:
            note(lister, move, 18)
            note(lister, clamped(move - count(counts.hand & play.trumps) + 6, 13), 13)
            close_option(&decision)
            continue
        note_card(lister, play, &counts, move)
        wins = 2 * has(play.beats, move) + has(play.trumps, move)
        spare = capped(play.tricks_left - need, 8)
        note(lister, 20 * spare + 4 * clamped(need, 5) + wins, 160)
        theirs = count_out(&counts, followers(play, move), 12)
        note(lister, 12 * capped(count(counts.hand & followers(play, move)), 5) + theirs, 60)
        close_option(&decision)


cdef Tuned describe_tuned(
    Policy policy, const Play* play, uint64_t legal, Features* features
) noexcept nogil:
    describe(policy, play, legal, features)


@cython.final
cdef class OhHellPolicy(Policy):
    heads = HEADS

    def __cinit__(self, OhHell game not None, network):
        self.plain, self.counts_tricks = game.deck, True

    cdef void describe(self, const Play* play, uint64_t legal, Features* features) noexcept nogil:
        if runs_tuned():
            describe_tuned(self, play, legal, features)
        else:
            describe(self, play, legal, features)

    cdef bint has_kept_bid(self, const Play* play, int seat) noexcept nogil:
        return play.calls[seat] == play.taken[seat]

    cdef float merit(self, const Play* play, int seat) noexcept nogil:
        return (<OhHell>self.game).score(play, seat)

    cdef float stake(self, const Play* play) noexcept nogil:
        return self.game.tricks + BONUS
