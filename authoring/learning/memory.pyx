# cython: boundscheck=True, wraparound=True
"""What one seat remembers of the present round: where cards are, and what has been said.

`Memory._see` is the one door through which events reach the features of a policy. It withholds what
the seat does not see, so a run of the rules and that seat's log give the same memory.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from libc.string cimport memmove, memset

from facedown.authoring.learning.inputs cimport join
from facedown.authoring.learning.notes cimport read_notes
from facedown.authoring.learning.phrases cimport PileName
from facedown.authoring.rules.journal cimport (
    ANNOUNCED, ANSWERED, ASKED, BEGAN, FINISHED, LAID, MOVED, NOTED, ROLLED, SHOWN, SHUFFLED,
    Question, resized,
)
from facedown.authoring.rules.run cimport SEATS
from facedown.engine.bits cimport count as size_of, lowest, only

# What is tallied, beside answers.
cdef enum:
    ANNOUNCEMENT = 1, OUTCOME = 2, DIE = 3
    EARLIER = 4     # in the name of a zone


@cython.final
cdef class Memory:
    def __cinit__(self, Phrasebook book not None, int seat, int seats, bint hashes=False):
        if not (0 < seats <= SEATS and EVERY_SEAT <= seat < seats):
            raise ValueError("no such seat")
        self.book, self.seat, self.seats = book, seat, seats
        self.sight = Sight() if hashes else None
        self.zones = <Zone*>resized(NULL, ZONES * sizeof(Zone))
        self.of_seat = <Seat*>resized(NULL, seats * sizeof(Seat))

    def __dealloc__(self):
        PyMem_Free(self.zones)
        PyMem_Free(self.of_seat)

    cdef int follow(self, Journal journal) except -1:
        if journal is not self.journal or journal.cuts != self.cuts:
            self.journal, self.cuts, self.read = journal, journal.cuts, 0
            self._clear()
        while self.read < journal.length:
            self._see(journal.at(self.read), journal.texts[self.read])
            self.read += 1
        return 0

    cdef void _clear(self) noexcept:
        cdef int seat
        self.zone_count = self.tally_count = self.note_count = self.remarks = self.turn = 0
        self.latest, self.shown, self.awaiting = -1, 0, 0
        self.answers = self.dealt_at = self.drew_at = 0
        if self.sight is not None:
            self.sight.clear()
        memset(&self.unseen, 0, sizeof(Counts))
        memset(self.of_seat, 0, self.seats * sizeof(Seat))
        for seat in range(self.seats):
            self.of_seat[seat].hand = -1

    cdef int _see(self, const Happening* event, text) except -1:
        cdef int faces[CARDS]
        cdef int kind = event.kind, place
        cdef bint sees = self.seat == EVERY_SEAT or event.seen >> self.seat & 1
        cdef Zone* zone = &self.zones[self.zone_of[event.first]] if LAID < kind <= SHOWN else NULL
        cdef Phrase phrase
        if kind == SHUFFLED and not zone.seen:
            sees = False
        if kind == ASKED:
            text = (<Question>text).prompt if sees else None
        elif kind == MOVED or kind == ANSWERED and not sees:
            text = None
        if self.sight is None:
            pass
        elif kind == BEGAN:
            self.sight.begin_round(self.notes, self.note_count)
        elif kind == FINISHED:
            self.sight.finish_round(self.zone_count > 0)
        else:
            self.sight.see(event, self.journal.names if sees else None, text)
        for place in range(event.count if sees else 0):
            faces[place] = self.book.faces.get(self.journal.names[event.cards[place]], 0)
        self.answers += kind == ANSWERED
        if kind == SHUFFLED and self.answers > self.dealt_at and self._holds_the_pack(zone):
            self._begin_deal()

        if kind == MOVED:
            self._move(
                zone, &self.zones[self.zone_of[event.second]], event.count, faces if sees else NULL
            )
        elif kind == LAID:
            self._lay_out(event, text, faces)
        elif kind <= SHOWN and sees and event.count == zone.size:
            self._forget(zone)
            for place in range(event.count):
                self._add(zone, self._take(zone, -faces[place]))
        elif kind == SHOWN and sees:
            self.shown = faces[0]
            for place in range(event.count):
                if not zone.known.copies[faces[place]] and zone.known.total < zone.size:
                    self._add(zone, self._take(zone, -faces[place]))
        elif kind == SHUFFLED and zone.owner < 0:
            self._forget(zone)
        elif self.seat == EVERY_SEAT:
            # A critic gets all the rest from the seat that is to move.
            pass
        elif kind == ANSWERED or kind == ANNOUNCED:
            self._hear(event.first, text or "", kind == ANSWERED)
        elif kind == NOTED:
            self._note(event.first, text[0], text[1])
        elif kind == FINISHED:
            self._note(-1, "", text[0])
        elif kind == ROLLED:
            memset(&phrase, 0, sizeof(Phrase))
            phrase.number_count, phrase.numbers[0], phrase.whole = 1, event.second, event.second
            self._tally(join(DIE, event.first), -1, &phrase, True)
        return 0

    cdef bint _holds_the_pack(self, const Zone* zone) noexcept:
        cdef int number, cards = 0
        for number in range(self.zone_count):
            cards += self.zones[number].size
        return zone.owner < 0 and zone.size == cards

    cdef void _begin_deal(self) noexcept:
        # In a match without rounds, what was said and done in the last hand no longer holds.
        cdef int number, kept = 0, hand, zones
        self.dealt_at, self.turn, self.drew_at, self.remarks = self.answers, 0, 0, 0
        for number in range(self.tally_count):
            self.tallies[kept] = self.tallies[number]
            kept += self.tallies[number].lasts
        self.tally_count = kept
        for number in range(self.seats):
            hand, zones = self.of_seat[number].hand, self.of_seat[number].zones
            memset(&self.of_seat[number], 0, sizeof(Seat))
            self.of_seat[number].hand, self.of_seat[number].zones = hand, zones

    cdef int _lay_out(self, const Happening* event, str name, const int* faces) except -1:
        cdef PileName pile
        cdef Zone* zone
        cdef int place
        self.book.read_pile(name, &pile)
        if pile.owner >= self.seats:
            pile.owner = -1
        if pile.owner < 0 and self.seats > 1 and size_of(event.second) == 1:
            pile = PileName(pile.bare, 0, lowest(event.second), False)
        zone = self._zone(pile.stem, pile.owner, pile.by_side, event.second)
        if zone.laid_at < self.answers:
            # A second pack means a new deal.
            if event.count > 1 and zone.owner < 0 and not zone.seen:
                memset(&self.unseen, 0, sizeof(Counts))
                self._begin_deal()
            self._retire(zone, event.first)
        if not zone.size:
            zone.only_face = faces[0] if event.count > 1 else 0
        self.zone_of[event.first] = zone - self.zones
        zone.size += event.count
        for place in range(event.count):
            self._add(zone, faces[place])
            if seat_of(zone) >= 0:
                self.of_seat[zone.owner].owns[faces[place]] += 1
        return 0

    cdef Zone* _zone(self, Key stem, int owner, bint by_side, uint32_t seen) noexcept:
        cdef Zone* zone
        cdef int number
        for number in range(self.zone_count):
            zone = &self.zones[number]
            # The last zone takes all the piles for which there is no room.
            if zone.stem == stem and zone.owner == owner or number == ZONES - 1:
                return zone
        zone = &self.zones[self.zone_count]
        zone.stem, zone.owner, zone.by_side, zone.seen = stem, owner, by_side, seen
        zone.size, zone.only_face, zone.laid_at = 0, 0, self.answers
        memset(&zone.known, 0, sizeof(Counts))
        if seat_of(zone) >= 0:
            self.of_seat[owner].zones += 1
            if self.of_seat[owner].hand < 0 and seen:
                self.of_seat[owner].hand = self.zone_count
        self.zone_count += 1
        return zone

    cdef void _retire(self, Zone* zone, int piles) noexcept:
        # A new pile takes the zone of its name. Those before it share another.
        cdef Key stem = join(zone.stem, EARLIER)
        cdef Zone* earlier = self._zone(stem, zone.owner, zone.by_side, zone.seen)
        cdef int place
        if earlier == zone:
            return
        for place in range(piles):
            if self.zone_of[place] == zone - self.zones:
                self.zone_of[place] = earlier - self.zones
        if zone.laid_at < self.dealt_at:
            earlier.size = 0
            memset(&earlier.known, 0, sizeof(Counts))
        else:
            earlier.size += zone.size
            for place in range(zone.known.total):
                self._add(earlier, zone.cards[place])
        zone.size, zone.laid_at = 0, self.answers
        memset(&zone.known, 0, sizeof(Counts))

    cdef void _move(self, Zone* source, Zone* target, int count, const int* faces) noexcept:
        cdef int place, played
        cdef Seat* taker
        if not source.seen:
            self.drew_at = self.turn
        if self.awaiting:
            self._tally(join(join(OUTCOME, self.awaiting), target.stem), -1, NULL, False)
            self.awaiting = 0
        if self.book.by_place:
            self._move_places(source, target, count)
        if faces:
            for place in range(count):
                self._carry(source, target, self._take(source, faces[place]))
            if is_open(target, self.seats):
                self.latest = target - self.zones
        elif source != target and count == source.size:
            played, source.known.total = source.known.total, 0
            for place in range(played):
                self._carry(source, target, source.cards[place])
            memset(&source.known, 0, sizeof(Counts))
        elif source != target:
            # Any of the known cards may have gone.
            self._forget(source)
            if seat_of(target) >= 0:
                taker = &self.of_seat[target.owner]
                taker.intake += count
                if self.latest >= 0 and self.zones[self.latest].known.total:
                    played = self.zones[self.latest].known.total - 1
                    taker.drew_on = face_in(self.zones[self.latest].cards[played])
        source.size -= count
        target.size += count

    cdef void _carry(self, Zone* source, Zone* target, int card) noexcept:
        cdef int giver = seat_of(source), taker = seat_of(target), face = face_in(card), led
        if giver != taker and taker >= 0:
            self.of_seat[taker].owns[face] += 1
        if giver != taker and giver >= 0:
            card = face | (giver + 1) << GIVER
            self.of_seat[giver].owns[face] -= self.of_seat[giver].owns[face] > 0
            led = self.book.suit_of[face_in(target.cards[0])] if target.known.total else 0
            self.of_seat[giver].shunned |= is_open(target, self.seats) << led
            self.of_seat[giver].shunned &= ~(1 << self.book.suit_of[face])
        self._add(target, card)

    cdef void _move_places(self, Zone* source, Zone* target, int count) noexcept:
        # A log does not say from which place a card left, but the seat's last answer may.
        cdef Seat* seat
        cdef int place
        if seat_of(source) >= 0 and self.of_seat[source.owner].hand == source - self.zones:
            seat = &self.of_seat[source.owner]
            place = seat.last.numbers[0] if seat.last.number_count else source.size - 1
            if count == 1 and 0 <= place < PLACES:
                memmove(
                    &seat.places[place], &seat.places[place + 1],
                    (PLACES - 1 - place) * sizeof(Place),
                )
        if seat_of(target) >= 0 and self.of_seat[target.owner].hand == target - self.zones:
            for place in range(max(target.size, 0), min(target.size + count, PLACES)):
                self.of_seat[target.owner].places[place] = Place(0, 0, 0, 0)

    cdef int _take(self, Zone* zone, int face) noexcept:
        # The top copy, as it is listed, or else one of the unseen. A negative face is one of those.
        cdef int place = zone.known.total - 1, card
        if face < 0 or not zone.known.copies[face]:
            face = abs(face)
            if self.unseen.copies[face]:
                self._count(&self.unseen, face, -1)
            return face
        while face_in(zone.cards[place]) != face:
            place -= 1
        card = zone.cards[place]
        self._count(&zone.known, face, -1)
        memmove(zone.cards + place, zone.cards + place + 1, 2 * (zone.known.total - place))
        return card

    cdef void _add(self, Zone* zone, int card) noexcept:
        if zone.known.total < CARDS:
            zone.cards[zone.known.total] = card
            zone.only_face *= zone.only_face == face_in(card)
            self._count(&zone.known, face_in(card), 1)

    cdef void _forget(self, Zone* zone) noexcept:
        cdef int place
        for place in range(zone.known.total):
            self._count(&self.unseen, face_in(zone.cards[place]), 1)
        memset(&zone.known, 0, sizeof(Counts))

    cdef void _count(self, Counts* counts, int face, int change) noexcept:
        cdef int suit = self.book.suit_of[face], rank = self.book.rank_of[face]
        counts.total += change
        counts.pips += change * self.book.pips_of[rank]
        counts.copies[face] += change
        counts.of_suit[suit] += change
        counts.of_rank[rank] += change
        counts.levels[suit] |= only(self.book.level_of[rank])
        if not counts.copies[face]:
            counts.levels[suit] ^= only(self.book.level_of[rank])

    cdef int _hear(self, int seat, str text, bint is_answer) except -1:
        cdef Remark* remark = &self.recent[self.remarks % RECENT]
        cdef const Phrase* phrase = &remark.phrase
        self.book.read(text, &remark.phrase)
        cdef int about = seat_in(phrase, self.seats), family
        remark.seat, remark.is_answer = seat if is_answer else about, is_answer
        self.remarks += 1
        if not is_answer:
            self._tally(join(ANNOUNCEMENT, phrase.wording), about, phrase, True)
            if self.book.by_place and about >= 0:
                self._mark_places(phrase)
            return 0
        self.turn, self.of_seat[seat].last = self.turn + 1, phrase[0]
        self.awaiting = 0 if phrase.is_card else phrase.wording
        if phrase.is_card:
            return 0
        self._tally(phrase.wording, seat, phrase, False)
        cdef int[2] families = [phrase.suit, SUITS + rank_in(self.book, phrase)]
        for family in families:
            self.of_seat[seat].said[family] = Mention(
                self.turn, self.of_seat[seat].intake, phrase.wording & 0xffff
            )
            if about >= 0:
                self.of_seat[about].told[family] = Mention(
                    self.turn, self.of_seat[about].intake, phrase.wording & 0xffff
                )
        return 0

    cdef void _mark_places(self, const Phrase* phrase) noexcept:
        # A seat, then a suit or a rank, and then the places of its hand that have it.
        cdef int first = 1 if phrase.suit else 2, number
        cdef Place* place
        for number in range(first, phrase.number_count if phrase.suit or phrase.rank else 0):
            if phrase.numbers[number] < PLACES:
                place = &self.of_seat[phrase.numbers[0]].places[phrase.numbers[number]]
                place.suit, place.rank = phrase.suit or place.suit, phrase.rank or place.rank
                place.turn = self.turn
                if number == phrase.number_count - 1:
                    place.singled = max(place.singled, 1 + (number == first))

    cdef void _tally(self, Key kind, int seat, const Phrase* phrase, bint lasts) noexcept:
        cdef int number = 0
        cdef Tally* tally = self.tallies
        while number < self.tally_count and (tally.kind != kind or tally.seat != seat):
            number, tally = number + 1, tally + 1
        if number == TALLIES:
            return
        if number == self.tally_count:
            tally[0] = Tally(kind, 0, seat, 0, -1, lasts)
            self.tally_count += 1
        tally.count += 1
        if phrase and not phrase.face_count and phrase.whole != phrase.wording:
            tally.last = phrase.whole if phrase.number_count <= 2 else 0
            tally.number = phrase.numbers[phrase.number_count - 1] if phrase.number_count else -1

    cdef int _note(self, int seat, str name, value) except -1:
        cdef Phrase phrase
        cdef int kept = 0, number
        self.book.read(name, &phrase)
        cdef Key key = phrase.whole
        if seat < 0 and phrase.number_count == 1 and seat_in(&phrase, self.seats) >= 0:
            seat, key = phrase.numbers[0], phrase.wording
        # The parts of a list or a dict differ from its name only in their low bits.
        key &= ~<Key>0xffff
        for number in range(self.note_count):
            self.notes[kept] = self.notes[number]
            kept += self.notes[number].name & ~<Key>0xffff != key or (
                seat >= 0 and self.notes[number].seat != seat
            )
        self.note_count = kept + read_notes(
            self.book, key, seat, self.seats, value, self.notes + kept, NOTES - kept
        )
        return 0


cdef inline int rank_in(Phrasebook book, const Phrase* phrase) noexcept:
    return book.rank_of[phrase.faces[0]] if phrase.face_count else phrase.rank
