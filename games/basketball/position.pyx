"""The checked edge of basketball: a position for Python, and a seat's information set."""

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from facedown.games.basketball.court cimport (
    ALL_ATTACKS, ATTACKING, BLOCKING, KINDS, LAST_SLOTS, OPENING, OVER, PILE_ATTACKS,
    SECOND_OPENING, SHUFFLING, SLOT_BITS, THROWING, TOSSING, finish_attack, lay_out, legal, make,
    may_substitute, mover, start_attacks, tip_off_winner,
)
from facedown.engine.bits cimport count, has, only
from facedown.engine.game cimport MAX_MOVES, MAX_PLACES, State
from facedown.engine.rng cimport Rng, shuffle

from facedown.engine.game import members

_PHASES = {
    OPENING: "open", SECOND_OPENING: "open", ATTACKING: "attack", BLOCKING: "block", OVER: "over",
    TOSSING: "toss", THROWING: "throw", SHUFFLING: "shuffle",
}


cdef int within(int value, int limit) except -1:
    if not 0 <= value < limit:
        raise ValueError("a number is out of range")
    return value


def first_attacker(int first, int second):
    """Which seat wins a tip-off between these kinds, or None if it takes a coin."""
    return None if first == second else tip_off_winner(within(first, KINDS), within(second, KINDS))


@cython.final
cdef class CourtPosition:
    """A position. `pile` maps slots to kinds, and `cards` gives three kinds for each seat."""

    def __init__(
        self, Basketball game not None, dict pile, uint64_t face_up, list cards, int attacker,
        bint opened=False, int done=0, scores=(60, 60), tokens=(2, 2), bint substituted=False,
        int target=-1,
    ):
        cdef Court* court = &self.court
        cdef int seat, place
        self.game = game
        for slot, kind in pile.items():
            court.pile[within(slot, SLOT_BITS)] = within(kind, KINDS)
            court.present |= only(slot)
        for seat in range(2):
            for place, kind in zip(range(3), cards[seat], strict=True):
                court.cards[seat][place] = within(kind, KINDS)
            court.scores[seat] = within(scores[seat], 1000)
            court.tokens[seat] = within(tokens[seat], 3)
        court.face_up = face_up
        court.attacker = within(attacker, 2)
        court.done = within(done, ALL_ATTACKS + 1 if opened else 1)
        court.substituted = substituted and opened
        if count(court.present) != (PILE_ATTACKS if done < PILE_ATTACKS else ALL_ATTACKS) - done:
            raise ValueError("the pile does not fit the attacks made")
        if done >= PILE_ATTACKS and (face_up or court.present & ~<uint64_t>LAST_SLOTS):
            raise ValueError("that is no last minute")
        court.phase = OPENING if not opened else ATTACKING if court.present else OVER
        if target != -1:
            if not (opened and has(court.present & ~face_up, within(target, SLOT_BITS))):
                raise ValueError("no such target")
            self.play(target)

    def copy(self):
        cdef CourtPosition twin = CourtPosition.__new__(CourtPosition)
        twin.game, twin.court = self.game, self.court
        return twin

    def legal(self):
        return legal(&self.game.laws, &self.court)

    def play(self, int move):
        if not has(legal(&self.game.laws, &self.court), within(move, MAX_MOVES)):
            raise ValueError("illegal move")
        make(&self.game.laws, &self.court, move)

    def toss(self, int first):
        self._require(TOSSING)
        start_attacks(&self.court, within(first, 2))

    def throw(self, int made):
        self._require(THROWING)
        finish_attack(&self.court, within(made, self.court.throws + 1))

    def lay_out(self, list kinds):
        cdef uint8_t order[4]
        self._require(SHUFFLING)
        order = [within(kind, KINDS) for kind in kinds]
        lay_out(&self.court, order)

    def _require(self, int phase):
        if self.court.phase != phase:
            raise ValueError("no such luck is due")

    def cards(self, int seat):
        """The attack card and then the hand. Before the tip-off, the hand."""
        within(seat, 2)
        return [self.court.cards[seat][place] for place in range(3)]

    @property
    def phase(self):
        return _PHASES[self.court.phase]

    @property
    def seat(self):
        return mover(&self.court)

    @property
    def attacker(self):
        return self.court.attacker

    @property
    def target(self):
        return self.court.target

    @property
    def substituted(self):
        return self.court.substituted != 0

    @property
    def may_substitute(self):
        return self.court.phase == ATTACKING and may_substitute(&self.court)

    @property
    def done(self):
        return self.court.done

    @property
    def throws(self):
        return self.court.throws

    @property
    def scores(self):
        return list(self.court.scores)

    @property
    def tokens(self):
        return [self.court.tokens[0], self.court.tokens[1]]


@cython.final
cdef class CourtInfoSet(InfoSet):
    """The position holds stand-ins for `unseen`: its face-down slots, then the other hand's end."""

    def __cinit__(self, CourtPosition position not None, int seat, list unseen):
        cdef Court* court = <Court*>&self.known
        cdef int place, slot
        self.game = position.game
        self.seat = within(seat, 2)
        court[0] = position.court
        if court.phase > OVER:
            raise ValueError("luck is due")
        self.hidden = within(len(unseen), MAX_UNSEEN + 1)
        self.hidden_in_hand = within(self.hidden - count(court.present & ~court.face_up), 4)
        for place in range(self.hidden):
            self.unseen[place] = within(unseen[place], KINDS)
        for place in range(self.hidden_in_hand):
            self.places[place] = &court.cards[seat ^ 1][2 - place] - <uint8_t*>court
        for place, slot in enumerate(members(court.present & ~court.face_up), self.hidden_in_hand):
            self.places[place] = &court.pile[slot] - <uint8_t*>court

    cdef void deal(self, State* state, Rng* rng) noexcept nogil:
        cdef uint8_t order[MAX_UNSEEN]
        cdef int place, hidden = self.hidden
        cdef Rng local = rng[0]
        memcpy(state, &self.known, sizeof(Court))
        memcpy(order, self.unseen, MAX_UNSEEN)
        shuffle(&local, order, hidden)
        for place in range(hidden):
            (<uint8_t*>state)[self.places[place]] = order[place]
        rng[0] = local

    cdef void locate(self, const State* state, double weight, double* tally) noexcept nogil:
        cdef int place, kind, holder
        for place in range(self.hidden):
            kind = (<const uint8_t*>state)[self.places[place]]
            holder = self.seat ^ 1 if place < self.hidden_in_hand else 2
            tally[kind * MAX_PLACES + holder] += weight

    def sample_deals(self, Rng seed, int deals):
        """Some deals, each as the other seat's three cards and the kind in each slot."""
        cdef State state
        cdef const Court* court = <const Court*>&state
        samples = []
        for _ in range(deals):
            self.deal(&state, &seed)
            cards = [court.cards[self.seat ^ 1][place] for place in range(3)]
            samples.append((cards, {slot: court.pile[slot] for slot in members(court.present)}))
        return samples
