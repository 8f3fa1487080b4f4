"""The features of a position: a seat's for the policy, and the hidden ones for the critic."""

from facedown.authoring.learning.inputs cimport Inputs, code, join
from facedown.authoring.learning.memory cimport (
    PLACES, RECENT, Place, Remark, Seat, Tally, Zone, face_in, seat_in, seat_of,
)
from facedown.authoring.learning.phrases cimport Phrase
from facedown.authoring.learning.scene cimport FEW

# Stored weights depend on these numbers.
cdef enum:
    SIZE = 31, LATEST, TALLY, LAST, NUMBER, NOTE, SEAT, REMARK, OWNS, PLACE, SHUNNED, HIDDEN


cdef void describe_position(Scene scene) noexcept:
    cdef Memory memory = scene.memory
    cdef Inputs inputs = scene.inputs
    cdef const Zone* zone
    cdef const Tally* tally
    cdef Key key
    cdef int number
    for number in range(memory.zone_count):
        zone = &memory.zones[number]
        inputs.amount(join(scene.keys[number], SIZE), zone.size)
        if zone.known.total and not zone.only_face:
            scene.describe_cards(scene.keys[number], zone)
            if number == memory.latest:
                key = join(scene.keys[number], LATEST)
                scene.describe_card(key, face_in(zone.cards[zone.known.total - 1]), 1)
    for number in range(memory.tally_count):
        tally = &memory.tallies[number]
        key = join(tally.kind, code(TALLY, scene.who(tally.seat), 0))
        inputs.amount(key, tally.count)
        if tally.last:
            inputs.put(join(key, LAST), tally.last)
        if tally.last and tally.number > 0:
            inputs.weigh(join(key, NUMBER), min(tally.number / <float>8, <float>4))
    describe_notes(scene, NOTE, memory.notes, memory.note_count)
    for number in range(min(memory.remarks, RECENT)):
        describe_remark(scene, number, &memory.recent[(memory.remarks - 1 - number) % RECENT])
    for number in range(scene.seats):
        describe_seat(scene, scene.who(number), &memory.of_seat[number])


cdef void describe_remark(Scene scene, int age, const Remark* remark) noexcept:
    cdef const Phrase* phrase = &remark.phrase
    cdef Key key = join(code(REMARK, age, remark.is_answer), phrase.wording)
    cdef int about = scene.who(seat_in(phrase, scene.seats))
    cdef int rank = scene.book.rank_of[phrase.faces[0]] if phrase.face_count else phrase.rank
    scene.inputs.put(key, code(phrase.face_count, scene.who(remark.seat), about))
    if age < 2 and rank:
        scene.inputs.put(key, scene.book.rank_keys[rank])
    if age < 2 and phrase.suit:
        scene.inputs.put(key, scene.book.suit_keys[phrase.suit])


cdef void describe_seat(Scene scene, int who, const Seat* seat) noexcept:
    cdef const Place* place
    cdef int number
    cdef Key key
    for number in range(scene.book.face_count if seat.zones > 2 else 0):
        if seat.owns[number]:
            key = join(code(OWNS, who, 0), scene.book.face_keys[number])
            scene.inputs.weigh(key, min(seat.owns[number], 24) * <float>0.5)
    for number in range(1, scene.book.suit_count if who > 1 else 0):
        if seat.shunned >> number & 1:
            scene.inputs.put(code(SHUNNED, who, 0), scene.badges[number])
    if scene.book.by_place and seat.hand >= 0:
        for number in range(min(scene.memory.zones[seat.hand].size, PLACES)):
            place = &seat.places[number]
            if place.turn:
                scene.inputs.put(code(PLACE, who, 0), code(place.singled, place.rank, 0))


cdef void describe_notes(Scene scene, Key subject, const Note* notes, int count) noexcept:
    cdef const Note* note
    cdef Key key
    cdef int number
    for number in range(count):
        note = &notes[number]
        key = join(join(subject, note.name), scene.who(note.seat))
        if not note.is_number:
            scene.inputs.put(key, note.value)
            continue
        scene.inputs.amount(key, note.number)
        if note.seat < 0 and 0 <= note.number < scene.seats:
            scene.inputs.put(key, code(SEAT, scene.who(<int>note.number), 0))


cdef void describe_hidden(Scene scene, Memory truth) noexcept:
    cdef const Zone* zone
    cdef int number
    scene.inputs.put(HIDDEN, 0)
    for number in range(min(truth.zone_count, scene.memory.zone_count)):
        zone = &truth.zones[number]
        if zone.known.total > scene.memory.zones[number].known.total:
            if seat_of(zone) >= 0 or zone.size <= FEW:
                scene.describe_cards(scene.keys[number], zone)
