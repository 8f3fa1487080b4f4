"""A memory as the seat that is to move looks at it, and the features of cards.

Nothing here knows a game. These are the relations that card games are made of: the same suit, the
same rank, a neighbouring rank, higher and lower, and a count of pips. Training finds which matter.
"""

cimport cython

from facedown.authoring.learning.inputs cimport bucket, code, join
from facedown.authoring.learning.memory cimport GIVER, Seat, face_in, is_open, seat_of
from facedown.authoring.learning.notes cimport Note
from facedown.engine.bits cimport above, below, count

# Stored weights depend on these numbers.
cdef enum:
    FACE = 1, RANK, SUIT, LEVEL, ORDER, KIN, RUN, LENGTH, TOP, PIPS, SUPPLY, UNSEEN, NOTED
    SHUNNED, DREW, OWNED, CARD, BEST, SHOWN, COPIES


@cython.final
cdef class Scene:
    def __cinit__(self, Phrasebook book not None, Inputs inputs not None, sides):
        self.book, self.inputs = book, inputs
        self.seats, self.side_count = len(sides), max(sides) + 1
        if not (self.side_count <= self.seats <= SEATS and min(sides) >= 0):
            raise ValueError("no such sides")
        for seat, side in enumerate(sides):
            self.sides[<int>seat] = side

    cdef void set(self, Memory memory) noexcept:
        cdef const Zone* zone
        cdef int number, owner
        self.memory, self.seat, self.live_count = memory, memory.seat, 0
        for number in range(self.book.suit_count):
            self.badges[number] = 0
        for number in range(memory.zone_count):
            zone = &memory.zones[number]
            owner = self.who(zone.owner)
            if zone.by_side:
                owner = 1 + (zone.owner - self.sides[self.seat] + self.side_count) % self.side_count
            self.keys[number] = join(zone.stem, owner)
            if not zone.known.total:
                continue
            self.live[self.live_count] = number
            self.live_count += 1
            if zone.owner < 0 and zone.size < self.seats + 1 and is_open(zone, self.seats):
                self.badges[self.book.suit_of[face_in(zone.cards[0])]] += zone.stem
        for number in range(memory.note_count):
            self.badges[memory.notes[number].suit] += memory.notes[number].name
        if not memory.note_count:
            self.badges[self.book.suit_of[memory.shown]] += SHOWN
        self.badges[0] = 0
        if self.book.suit_count <= 2:
            self.badges[1] = 0

    cdef bint is_hand(self, const Zone* zone) noexcept:
        return seat_of(zone) >= 0 and zone.seen and (
            self.seats == 1 or not is_open(zone, self.seats)
        )

    cdef int kin(self, const Counts* counts, int face) noexcept:
        # Which of its neighbours in the suit are there, and how many of its rank.
        cdef int suit = self.book.suit_of[face], rank = self.book.rank_of[face], found = 0, step
        for step in range(5):
            if step != 2:
                face = self.book.face_at[suit][rank + step]
                found = 2 * found + (face > 0) * (counts.copies[face] > 0)
        return found | min(counts.of_rank[rank], 7) << 4

    cdef int order(self, const Counts* counts, int face, int most) noexcept:
        # How many ranks of its suit are there above it, and how many below.
        cdef int level = self.book.level_of[self.book.rank_of[face]]
        cdef Key levels = counts.levels[self.book.suit_of[face]]
        return min(count(levels & above(level)), most) << 4 | min(
            count(levels & below(level)), most
        )

    cdef void describe_card(self, Key subject, int face, float share) noexcept:
        cdef Inputs inputs = self.inputs
        cdef Memory memory = self.memory
        cdef int suit = self.book.suit_of[face], rank = self.book.rank_of[face]
        cdef int number, found, step, copies, shunned = 0
        cdef bint has_suits = self.book.suit_count > 2, is_hand
        cdef Key badged = join(subject, self.badges[suit]), there
        cdef const Zone* zone
        cdef const Note* note
        cdef const Seat* seat
        inputs.weigh(join(join(subject, FACE), self.book.face_keys[face]), share)
        inputs.weigh(join(badged, LEVEL), share * (2.0 * rank / self.book.rank_count - 1))
        if has_suits:
            inputs.weigh(join(join(badged, RANK), self.book.rank_keys[rank]), share)
            inputs.weigh(join(badged, SUIT), share)
        for number in range(self.live_count):
            zone = &memory.zones[self.live[number]]
            there, copies = join(subject, self.keys[self.live[number]]), zone.known.copies[face]
            if zone.only_face:
                if copies:
                    inputs.weigh(join(subject, code(SUPPLY, bucket(copies), 0)), share)
                continue
            is_hand = self.is_hand(zone)
            if found := self.kin(&zone.known, face):
                inputs.weigh(join(there, code(KIN, found, min(copies, 4))), share)
            if is_open(zone, self.seats):
                self.describe_top(there, zone, face, share)
            if not is_hand and zone.known.total > FEW:
                continue
            found = self.order(&zone.known, face, 3)
            inputs.weigh(join(join(there, self.badges[suit]), code(ORDER, found, 0)), share)
            if not has_suits:
                continue
            found = 0
            for step in range(max(rank - 2, 1), min(rank + 3, self.book.rank_count)):
                if zone.known.of_rank[step] > (step == rank) * (copies > 0):
                    found |= 1 << step + 2 - rank
            inputs.weigh(join(there, code(RUN, found, 0)), share)
            if is_hand:
                inputs.weigh(join(there, code(LENGTH, bucket(zone.known.of_suit[suit]), 0)), share)

        inputs.weigh(join(badged, code(UNSEEN, self.order(&memory.unseen, face, 4), 0)), share)
        inputs.weigh(join(subject, code(UNSEEN, self.kin(&memory.unseen, face), 1)), share)
        inputs.weigh(join(subject, code(UNSEEN, bucket(memory.unseen.of_suit[suit]), 2)), share)
        for number in range(memory.note_count):
            note = &memory.notes[number]
            if note.rank:
                there = code(NOTED, bucket(rank - note.rank), self.who(note.seat))
                inputs.weigh(join(join(subject, note.name), there), share)
        for number in range(self.seats):
            seat = &memory.of_seat[number]
            if number != self.seat:
                shunned |= (seat.shunned >> suit & 1) << self.who(number)
                if seat.drew_on and self.book.suit_of[seat.drew_on] == suit:
                    inputs.weigh(join(subject, code(DREW, self.who(number), 0)), share)
            if seat.zones > 2:
                there = code(OWNED, bucket(seat.owns[face]), self.who(number))
                inputs.weigh(join(join(subject, self.book.face_keys[face]), there), share)
        if shunned and has_suits:
            inputs.weigh(join(badged, code(SHUNNED, shunned, 0)), share)

    cdef void describe_top(self, Key subject, const Zone* zone, int face, float share) noexcept:
        cdef int top = face_in(zone.cards[zone.known.total - 1]), rank = self.book.rank_of[face]
        cdef bint follows = self.book.suit_of[top] == self.book.suit_of[face]
        cdef int pips = zone.known.pips + self.book.pips_of[rank]
        self.inputs.weigh(
            join(subject, code(TOP, bucket(rank - self.book.rank_of[top]), follows)), share
        )
        if zone.known.total <= FEW and 0 < pips <= 40:
            self.inputs.weigh(join(subject, code(PIPS, pips, 0)), share)

    cdef void describe_cards(self, Key subject, const Zone* zone) noexcept:
        cdef Inputs inputs = self.inputs
        cdef const Counts* known = &zone.known
        cdef int place, card, face, suit, copies, singles = 0
        cdef bint is_hand = self.is_hand(zone), has_suits = self.book.suit_count > 2
        cdef bint in_full = known.total <= (HANDFUL if is_hand else FEW)
        cdef Key key
        for place in range(known.total):
            card = zone.cards[place]
            face, suit = face_in(card), self.book.suit_of[face_in(card)]
            key = join(subject, self.book.face_keys[face])
            if known.copies[face] == 1:
                inputs.weigh(join(key, code(CARD, self.who((card >> GIVER) - 1), 0)), 1)
                singles += 1
            if in_full and has_suits:
                key = join(subject, self.badges[suit])
                inputs.put(join(key, RANK), self.book.rank_keys[self.book.rank_of[face]])
                if is_hand:
                    inputs.weigh(join(subject, code(KIN, self.kin(known, face), 0)), 0.5)
                elif not self.order(known, face, 1) >> 4:
                    inputs.put(key, code(BEST, self.who((card >> GIVER) - 1), 0))
        for face in range(self.book.face_count if singles < known.total else 0):
            if (copies := known.copies[face]) > 1:
                key = join(subject, self.book.face_keys[face])
                inputs.weigh(join(key, COPIES), min(copies, 24) * <float>0.5)
        if in_full and is_hand and has_suits:
            for suit in range(1, self.book.suit_count):
                key = join(subject, self.badges[suit])
                inputs.put(key, code(LENGTH, bucket(known.of_suit[suit]), 0))
        if is_open(zone, self.seats):
            face = face_in(zone.cards[known.total - 1])
            inputs.put(join(subject, TOP), self.book.face_keys[face])
            if known.total <= FEW and known.pips <= 40:
                inputs.put(subject, code(PIPS, known.pips, 0))
