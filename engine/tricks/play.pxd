# The play of tricks. A card is suit * 13 + rank; among trumps, the higher number wins.

from libc.stdint cimport int8_t, uint8_t, uint16_t, uint64_t

from facedown.engine.bits cimport above, all_if, below, either, has, if_any, only
from facedown.engine.game cimport MAX_SEATS


cdef extern from "tricks/suits.h" nogil:
    uint64_t fd_followers(int card, uint64_t trumps) noexcept

cdef enum:
    SUIT_WIDTH = 13
    TRUMP_CLASS = 4         # for voids, the plain suits are 0-3 and all trumps are one class
    NO_CALL = -1
    UNSEEN = 63             # an onlooker's stand-in for what a seat does in secret; it is no card

# The phases that every trick game has. Its calls follow on from FIRST_CALL_PHASE.
cdef enum:
    PLAYING = 0
    OVER = 1
    FIRST_CALL_PHASE = 2

cdef struct Play:
    uint64_t hands[MAX_SEATS]
    uint64_t gone               # cards known to be in no hand: played, turned up, or not used
    uint64_t trumps
    uint64_t must_ruff          # what a seat that cannot follow has to play, if it can
    uint64_t harmless           # without trumps: what it lacks if it once failed to do so
    uint64_t led                # the cards that follow the lead; before it, those that may be led
    uint64_t beats              # the cards that would take the lead in this trick
    uint64_t trick              # the cards in this trick, or those being passed
    uint64_t given[5]           # by seat: the cards that it passed, which only it may recall
    uint8_t tells[5][TRUMP_CLASS + 1]   # by seat and class: see `tells.pxd`
    uint16_t points[5]          # by side, in a game with card points
    uint8_t taken[MAX_SEATS]    # tricks
    uint8_t voids[MAX_SEATS]    # a bit for each class that the seat has shown it lacks
    int8_t calls[MAX_SEATS]     # each seat's bid, prediction or cards passed, or NO_CALL
    uint8_t seats
    uint8_t dealer
    uint8_t phase
    uint8_t seat                # who is to move
    uint8_t winner              # who is winning this trick
    uint8_t in_trick            # how many cards it holds
    uint8_t led_class
    uint8_t tricks_left         # this one included
    uint8_t pot                 # in a game with stakes
    int8_t caller               # who has staked the round on a call, or NO_CALL
    uint8_t blind               # the seats that have bid without seeing their cards
    uint8_t passed_to           # how many seats to the left the `given` cards went
    uint8_t parcels             # where seats pass cards in turn: how many have changed hands


cdef inline uint64_t suit_cards(int suit) noexcept nogil:
    return below(SUIT_WIDTH) << (suit * SUIT_WIDTH)


cdef inline int class_of(const Play* play, int card) noexcept nogil:
    return <int>if_any(has(play.trumps, card), TRUMP_CLASS, <unsigned int>card // SUIT_WIDTH)


cdef inline uint64_t class_cards(const Play* play, int card_class) noexcept nogil:
    return play.trumps if card_class == TRUMP_CLASS else suit_cards(card_class) & ~play.trumps


cdef inline uint64_t followers(const Play* play, int card) noexcept nogil:
    return fd_followers(card, play.trumps)


cdef inline uint64_t ruled_out(const Play* play, int seat) noexcept nogil:
    cdef uint64_t cards = play.harmless & all_if(has(play.voids[seat], TRUMP_CLASS))
    cdef int card_class
    for card_class in range(TRUMP_CLASS + 1):
        cards |= class_cards(play, card_class) & all_if(has(play.voids[seat], card_class))
    return cards


cdef inline int next_seat(const Play* play, int seat) noexcept nogil:
    return (seat + 1) & -(seat + 1 != play.seats)


cdef inline int seat_after(const Play* play, int seat, int steps) noexcept nogil:
    # At most once round the table.
    return seat + steps - (play.seats & -(seat + steps >= play.seats))


cdef inline int place_of_four(const Play* play) noexcept nogil:
    # The mover's place in the trick, as the most like it among four: 0 leads, and 3 is last.
    return max(play.in_trick + 4 - play.seats, 1) if play.in_trick else 0


cdef inline uint64_t playable(const Play* play, uint64_t hand, uint64_t led) noexcept nogil:
    return either(hand & led, either(hand & play.must_ruff, hand))


cdef inline void open_trick(Play* play, int leader) noexcept nogil:
    play.seat = leader
    play.led = play.beats = all_if(True)
    play.trick = play.in_trick = 0


cdef inline uint64_t free_leads(uint64_t gone, uint64_t suit, uint64_t breakers) noexcept nogil:
    # Until one of the breakers is gone, the suit is led only from a hand that holds nothing else.
    return ~(suit & all_if(not gone & breakers))


cdef inline void note_forced_lead(Play* play, int card) noexcept nogil:
    # A game that limits the lead calls this before play_card.
    if play.in_trick == 0 and not has(play.led, card):
        play.voids[play.seat] |= below(TRUMP_CLASS + 1) ^ only(class_of(play, card))


cdef inline uint64_t play_card(Play* play, int card) noexcept nogil:
    # Returns the trick if the card completes it; its taker is then to move.
    cdef int seat = play.seat
    cdef uint64_t bit = only(card), trick = play.trick | bit, stronger
    play.hands[seat] &= ~bit
    play.gone |= bit
    if play.in_trick == 0:
        play.led = followers(play, card)
        play.led_class = class_of(play, card)
        play.beats = play.led | play.trumps
    play.voids[seat] |= (not bit & play.led) << play.led_class
    if play.must_ruff:
        play.voids[seat] |= (not bit & (play.led | play.must_ruff)) << TRUMP_CLASS
    stronger = play.beats & above(card)
    stronger = if_any(bit & play.trumps, stronger & play.trumps, stronger | play.trumps)
    play.winner = <uint8_t>if_any(bit & play.beats, seat, play.winner)
    play.beats = if_any(bit & play.beats, stronger, play.beats)
    play.in_trick += 1
    if play.in_trick < play.seats:
        play.trick = trick
        play.seat = next_seat(play, seat)
        return 0
    play.taken[play.winner] += 1
    play.tricks_left -= 1
    open_trick(play, play.winner)
    return trick
