"""The features of a move, from what it names: cards, a suit or a rank, a seat, numbers, a pile."""

from libc.math cimport sqrt

from facedown.authoring.learning.inputs cimport Inputs, bucket, code, join
from facedown.authoring.learning.memory cimport (
    PLACES, RECENT, Counts, Memory, Mention, Place, Remark, Seat, Zone, face_in, is_open, seat_in,
    seat_of,
)
from facedown.authoring.learning.notes cimport Note
from facedown.authoring.learning.phrases cimport SUITS, Phrasebook
from facedown.authoring.learning.scene cimport FEW
from facedown.engine.bits cimport count, only

# Stored weights depend on these numbers.
cdef enum:
    WHOLE = 51, SHAPE, PIPS, PILE, NUMBER, BEYOND, TARGET, SIZE, HOLDS, FAMILY, BADGE, UNSEEN
    MENTION, PLACE, TOUCHED, FITS, AGAIN


cdef void describe_move(Scene scene, Key question, const Phrase* move) noexcept:
    cdef Memory memory = scene.memory
    cdef Key subject = join(question, move.wording)
    cdef const Remark* last = &memory.recent[(memory.remarks + RECENT - 1) % RECENT]
    cdef int target = seat_in(move, scene.seats), number
    scene.inputs.put(subject, 0)
    if not move.is_card:
        scene.inputs.put(join(question, WHOLE), move.whole)
    if move.face_count:
        describe_named_cards(scene, subject, move)
    if move.number_count:
        describe_numbers(scene, subject, move)
    if target >= 0:
        describe_target(scene, subject, target)
    elif memory.remarks and last.is_answer and last.seat == scene.seat:
        # A seat that has just picked another may now be asked what to do to it.
        target = seat_in(&last.phrase, scene.seats)
    if move.suit:
        describe_family(scene, subject, move.suit, target)
    if move.rank and not move.face_count:
        describe_family(scene, subject, SUITS + move.rank, target)
    elif move.face_count == 1 and not move.is_card and target >= 0:
        describe_family(scene, subject, SUITS + scene.book.rank_of[move.faces[0]], target)
    if scene.book.by_place and move.number_count == 1 and not move.suit:
        number = move.numbers[0]
        if number < PLACES:
            describe_place(scene, join(subject, PLACE), &memory.of_seat[scene.seat].places[number])


cdef void describe_named_cards(Scene scene, Key subject, const Phrase* move) noexcept:
    cdef Phrasebook book = scene.book
    cdef const Zone* zone
    cdef Key ranks = 0, suits = 0
    cdef int number, face, pips = 0
    for number in range(move.face_count):
        face = move.faces[number]
        scene.describe_card(subject, face, 1 / sqrt(move.face_count))
        ranks |= only(book.level_of[book.rank_of[face]])
        suits |= only(book.suit_of[face])
        pips += book.pips_of[book.rank_of[face]]
    if move.face_count > 1:
        number = count(ranks) | count(suits) << 4 | count(ranks & ranks >> 1) << 8
        scene.inputs.put(subject, code(SHAPE, move.face_count, number))
        scene.inputs.put(subject, code(PIPS, pips, 0))
    for number in range(scene.live_count if move.pile else 0):
        zone = &scene.memory.zones[scene.live[number]]
        if zone.stem == move.pile:
            scene.describe_top(join(subject, PILE), zone, move.faces[0], 1)


cdef void describe_numbers(Scene scene, Key subject, const Phrase* move) noexcept:
    # The last number is the likeliest to be an amount, which may matter beside others.
    cdef Memory memory = scene.memory
    cdef const Note* note
    cdef const Phrase* said
    cdef int amount = move.numbers[move.number_count - 1], number
    cdef Key key = join(subject, BEYOND)
    scene.inputs.amount(join(subject, NUMBER), amount)
    for number in range(memory.note_count):
        note = &memory.notes[number]
        if note.is_number and (note.seat < 0 or note.seat == scene.seat):
            scene.inputs.put(join(key, note.name), bucket(amount - <long long>note.number))
    said = &memory.of_seat[(scene.seat + scene.seats - 1) % scene.seats].last
    if said.wording == move.wording and said.number_count:
        scene.inputs.put(key, bucket(amount - said.numbers[said.number_count - 1]))


cdef void describe_target(Scene scene, Key subject, int target) noexcept:
    cdef const Zone* zone
    cdef Key key
    cdef int number, place
    scene.inputs.put(subject, code(TARGET, scene.who(target), scene.seats))
    if target == scene.seat or scene.book.by_place:
        return
    scene.inputs.put(join(subject, TARGET), scene.memory.of_seat[target].last.wording)
    for number in range(scene.memory.zone_count):
        zone = &scene.memory.zones[number]
        if seat_of(zone) == target:
            key = join(subject, zone.stem)
            scene.inputs.put(key, code(SIZE, bucket(zone.size), min(zone.known.total, 3)))
            # Its last open card, or the few that it is known to hold.
            for place in range(max(zone.known.total - 2, 0), zone.known.total):
                scene.inputs.put(
                    join(key, zone.known.total - place),
                    scene.book.rank_keys[scene.book.rank_of[face_in(zone.cards[place])]],
                )


cdef inline int held(const Counts* counts, int family) noexcept:
    return counts.of_suit[family] if family < SUITS else counts.of_rank[family - SUITS]


cdef void describe_family(Scene scene, Key subject, int family, int target) noexcept:
    # A family is a suit, or SUITS more than a rank.
    cdef Memory memory = scene.memory
    cdef Inputs inputs = scene.inputs
    cdef Phrasebook book = scene.book
    cdef const Zone* zone
    cdef const Seat* seat
    cdef Key key
    cdef int number, place, face, who
    subject = join(subject, code(FAMILY, family < SUITS, 0))
    if family < SUITS:
        inputs.put(subject, book.suit_keys[family])
        inputs.put(join(subject, BADGE), scene.badges[family])
    else:
        inputs.put(subject, book.rank_keys[family - SUITS])
    inputs.put(subject, code(UNSEEN, bucket(held(&memory.unseen, family)), 0))
    for number in range(scene.live_count):
        zone = &memory.zones[scene.live[number]]
        key = scene.keys[scene.live[number]]
        if target >= 0 and seat_of(zone) == target:
            key = join(zone.stem, TARGET)
        key = join(subject, key)
        if held(&zone.known, family) or scene.is_hand(zone):
            inputs.put(key, code(HOLDS, bucket(held(&zone.known, family)), 0))
        for place in range(zone.known.total if family < SUITS and scene.is_hand(zone) else 0):
            face = face_in(zone.cards[place])
            if book.suit_of[face] == family:
                inputs.weigh(join(key, book.rank_keys[book.rank_of[face]]), 0.5)
    for number in range(scene.seats):
        seat, who = &memory.of_seat[number], 0 if number == target else scene.who(number)
        key = join(subject, code(MENTION, who, seat.said[family].turn > seat.told[family].turn))
        describe_mention(scene, key, seat, &seat.said[family])
        describe_mention(scene, join(key, 1), seat, &seat.told[family])
        if seat.drew_on and book.suit_of[seat.drew_on] == family:
            inputs.put(key, AGAIN)
    if book.by_place and target >= 0 and memory.of_seat[target].hand >= 0:
        describe_touched(scene, subject, family, &memory.of_seat[target])


cdef void describe_mention(
    Scene scene, Key subject, const Seat* seat, const Mention* mention
) noexcept:
    if mention.turn:
        scene.inputs.put(join(subject, mention.wording), min(seat.intake - mention.intake, 6))


cdef void describe_touched(Scene scene, Key subject, int family, const Seat* seat) noexcept:
    # The cards of a hand in sight that a move would point out, the last one first.
    cdef const Zone* hand = &scene.memory.zones[seat.hand]
    cdef const Place* said
    cdef int place, face, suit, rank, touched = 0
    cdef Key key
    for place in range(min(hand.known.total, PLACES) - 1, -1, -1):
        face = face_in(hand.cards[place])
        suit, rank = scene.book.suit_of[face], scene.book.rank_of[face]
        if family == suit or family == SUITS + rank:
            key, said = join(subject, code(TOUCHED, touched > 0, 0)), &seat.places[place]
            scene.inputs.put(key, code(said.singled, (said.suit > 0) + 2 * (said.rank > 0), 0))
            scene.inputs.put(key, code(PLACE, hand.size - place, 0))
            if touched:
                describe_fit(scene, key, suit, rank)
            else:
                scene.describe_card(key, face, 1)
            touched += 1


cdef void describe_place(Scene scene, Key subject, const Place* place) noexcept:
    cdef int age = min(scene.memory.turn - place.turn, 2 * scene.seats) if place.turn else -1
    cdef int said = (place.suit > 0) + 2 * (place.rank > 0)
    scene.inputs.put(subject, code(place.singled, age, said))
    scene.inputs.put(subject, code(PLACE, place.singled, place.rank))
    if said:
        describe_fit(scene, join(subject, said), place.suit, place.rank)


cdef void describe_fit(Scene scene, Key subject, int suit, int rank) noexcept:
    # Of a card of which only a part may be known: whether each open zone has it, or the one below.
    cdef const Zone* zone
    cdef int number, there, lower
    for number in range(scene.live_count):
        zone = &scene.memory.zones[scene.live[number]]
        if not is_open(zone, scene.seats):
            continue
        there, lower = zone.known.of_rank[rank], zone.known.of_rank[rank - 1] if rank else 0
        if suit and rank:
            there = zone.known.copies[scene.book.face_at[suit][rank + 2]]
            lower = rank == 1 or zone.known.copies[scene.book.face_at[suit][rank + 1]]
        elif suit:
            there = zone.known.of_suit[suit]
        elif rank == 1:
            lower = scene.book.suit_count - 1
        scene.inputs.put(join(subject, zone.stem), code(FITS, min(there, FEW), min(lower, FEW)))
