cimport cython
from libc.stdint cimport int16_t, uint8_t, uint16_t, uint32_t, uint64_t

from facedown.authoring.learning.inputs cimport Key
from facedown.authoring.learning.notes cimport NOTES, Note
from facedown.authoring.learning.phrases cimport FACES, RANKS, SUITS, Phrase, Phrasebook
from facedown.authoring.learning.sight cimport Sight
from facedown.authoring.rules.journal cimport Happening, Journal

cdef enum:
    EVERY_SEAT = -1             # the memory of a critic, which sees every card
    ZONES = 64, PILES = 1000, CARDS = 2000
    TALLIES = 40, RECENT = 4, PLACES = 12
    GIVER = 10                  # a listed card's higher bits hold 1 + the seat that gave it


# Some cards, counted in the ways that features ask for.
cdef struct Counts:
    int total, pips
    int16_t copies[FACES]
    int16_t of_suit[SUITS]
    int16_t of_rank[RANKS]
    uint64_t levels[SUITS]      # those that each suit has


# A pile, with any others of its name that were laid out with it.
cdef struct Zone:
    Key stem
    int owner                   # a seat, a side or -1
    bint by_side
    uint32_t seen
    int size
    int laid_at                 # the count of answers by then
    int only_face               # of a pile that was laid out with copies of one card, or else 0
    Counts known
    uint16_t cards[CARDS]       # those that are known, with the top one last


# How often one kind of thing has been said or done, and what was last said.
cdef struct Tally:
    Key kind, last
    int seat, count, number
    bint lasts                  # through a new deal, since announcements may keep the score


cdef struct Remark:
    int seat                    # who answered, or whom an announcement names, or -1
    bint is_answer
    Phrase phrase


# When a seat last named a suit or a rank in a move, or had it named to it.
cdef struct Mention:
    uint16_t turn, intake
    uint16_t wording


# What has been said of one place of a hand.
cdef struct Place:
    uint8_t suit, rank
    uint8_t singled             # 1 if it was the last place that a remark listed, and 2 if the only
    uint16_t turn


cdef struct Seat:
    int hand                    # its first zone, or -1
    int zones
    int intake                  # the cards that it has got unseen
    int drew_on                 # the face that was last played when it last did
    uint32_t shunned            # the suits of the first cards of piles onto which it put another
    Mention said[SUITS + RANKS]
    Mention told[SUITS + RANKS]
    int16_t owns[FACES]         # seen to come into its zones, less those seen to leave them
    Place places[PLACES]
    Phrase last                 # answer


@cython.final
cdef class Memory:
    cdef Phrasebook book
    cdef int seat, seats
    cdef Journal journal
    cdef int read, cuts         # how far it has come in the journal
    cdef Sight sight            # or None, unless the round is solved

    cdef Zone* zones
    cdef int zone_count
    cdef uint8_t zone_of[PILES]
    cdef Counts unseen          # the cards that are not known to be in any one zone
    cdef int latest             # the open zone that last got a card, or -1
    cdef int shown              # the face that was last shown by itself
    cdef Seat* of_seat
    cdef int answers, dealt_at  # so far, and before the present deal
    cdef int turn               # answers in this deal
    cdef int drew_at            # the turn at which a card last left a pile that nobody sees
    cdef Tally tallies[TALLIES]
    cdef Note notes[NOTES]
    cdef Remark recent[RECENT]  # by the count of remarks, round and round
    cdef int tally_count, note_count, remarks
    cdef Key awaiting           # the wording of an answer after which no card has moved yet

    # Reads the events that are new. It starts again for another journal, or another round.
    cdef int follow(self, Journal journal) except -1
    cdef int _see(self, const Happening* event, text) except -1
    cdef void _clear(self) noexcept
    cdef void _begin_deal(self) noexcept
    cdef bint _holds_the_pack(self, const Zone* zone) noexcept
    cdef Zone* _zone(self, Key stem, int owner, bint by_side, uint32_t seen) noexcept
    cdef void _retire(self, Zone* zone, int piles) noexcept
    cdef int _lay_out(self, const Happening* event, str name, const int* faces) except -1
    cdef void _move(self, Zone* source, Zone* target, int count, const int* faces) noexcept
    cdef void _carry(self, Zone* source, Zone* target, int card) noexcept
    cdef void _move_places(self, Zone* source, Zone* target, int count) noexcept
    cdef int _take(self, Zone* zone, int face) noexcept
    cdef void _add(self, Zone* zone, int card) noexcept
    cdef void _forget(self, Zone* zone) noexcept
    cdef void _count(self, Counts* counts, int face, int change) noexcept
    cdef int _hear(self, int seat, str text, bint is_answer) except -1
    cdef void _mark_places(self, const Phrase* phrase) noexcept
    cdef void _tally(self, Key kind, int seat, const Phrase* phrase, bint lasts) noexcept
    cdef int _note(self, int seat, str name, value) except -1


cdef inline int face_in(int card) noexcept nogil:
    return card & ((1 << GIVER) - 1)


cdef inline bint is_open(const Zone* zone, int seats) noexcept nogil:
    return zone.seen == (<uint32_t>1 << seats) - 1


cdef inline int seat_of(const Zone* zone) noexcept nogil:
    return -1 if zone.by_side else zone.owner


# The seat that a phrase may be about.
cdef inline int seat_in(const Phrase* phrase, int seats) noexcept nogil:
    return phrase.numbers[0] if phrase.number_count and phrase.numbers[0] < seats else -1
