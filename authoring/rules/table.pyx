# cython: boundscheck=True, wraparound=True
"""The table that an author's function is handed."""

cimport cython
from libc.stdint cimport uint32_t

from facedown.authoring.rules.arguments cimport checked_name, checked_number, checked_score
from facedown.authoring.rules.pile cimport Pile
from facedown.authoring.rules.run cimport (
    ANNOUNCED, BY_PLACE, FINISHED, LAID, NOTED, ROLLED, SCORED, Happening, Question, Run,
)

from collections.abc import Generator
from copy import deepcopy

from facedown.authoring.rules import limits
from facedown.authoring.rules.blame import MisuseError, TooLongError
from facedown.authoring.rules.run import NEXT_ROUND, UNPLAYED_ROUND
from facedown.authoring.rules.values import add_points, plain

cdef int MAX_CHOICES = limits.MAX_CHOICES, MAX_TEXT = limits.MAX_TEXT
cdef int MAX_ROUNDS = limits.MAX_ROUNDS, MAX_PILES = limits.MAX_PILES, MAX_CARDS = limits.MAX_CARDS
cdef tuple NONE = ()     # there is only one empty tuple


def start(Run run not None):
    """The generator of the run's function, which has a table and options of its own."""
    cdef Table table = Table.__new__(Table)
    table.run, table.seats = run, run.seats
    return run.function(table, **{
        name: deepcopy(value) if type(value) in (list, dict) else value
        for name, value in run.options.items()
    })


cdef inline str checked_text(text, str what):
    text = "" if text is None else text if type(text) is str else str.__str__(str(text))
    if len(<str>text) > MAX_TEXT:
        raise MisuseError(f"{what} may have {MAX_TEXT:,} characters at most")
    return <str>text


@cython.final
cdef class Table:
    """All the cards, luck and talk of one game go through it."""

    cdef Run run
    cdef readonly int seats

    def __init__(self, *_):
        raise TypeError("a game's function is given its table")

    def pile(self, name, cards=(), seen_by=()):
        """A new pile. Everyone knows what it starts with; `seen_by` goes on seeing it."""
        cdef Run run = self.run
        cdef Pile pile = Pile.__new__(Pile)
        cdef str stem = checked_name(name, "a pile's name")
        pile.run, pile.number = run, len(run.piles)
        pile.seen = 0 if seen_by is NONE else run.seats_of(seen_by, "seen_by")
        pile.card_names, pile.round, pile.indexed, pile.read_at = run.names, run.round, -1, -1
        cdef list names = [] if cards is NONE else run.names_of(cards)
        if pile.number >= MAX_PILES or len(run.names) + len(names) > MAX_CARDS:
            raise TooLongError(f"a game may lay out {MAX_PILES:,} piles and {MAX_CARDS:,} cards")
        pile.reserve(len(names))
        while pile.size < len(names):
            pile.cards[pile.size] = len(run.names) + pile.size
            pile.size += 1
        pile.name = stem
        while pile.name in run.namesakes:
            run.namesakes[stem] += 1
            pile.name = f"{stem} #{run.namesakes[stem]}"
        run.namesakes[pile.name] = 1
        run.newest[stem] = run.newest[pile.name] = pile
        run.names.extend(names)
        run.piles.append(pile)
        cdef Happening event = Happening(
            LAID, pile.number, pile.seen, <uint32_t>-1, pile.size, pile.cards, BY_PLACE
        )
        run.emit(&event, pile.name)
        return pile

    def roll(self, sides):
        """A public die, from 1 to `sides`."""
        cdef int most = checked_number(sides, 1, limits.MAX_DIE, "a die's sides")
        cdef Happening event = Happening(ROLLED, most, self.run.roll(most), 0, 0, NULL, 0)
        self.run.emit(&event, None)
        return event.second

    def announce(self, text):
        """Tells everyone something."""
        cdef Happening event = Happening(ANNOUNCED, 0, 0, <uint32_t>-1, 0, NULL, 0)
        text = checked_text(str(text), "an announcement")
        self.run.emit(&event, text)
        self.run.announcements.append(text)

    def score(self, side, points, why=None):
        """Adds to a side's score, in the open."""
        cdef Run run = self.run
        cdef int scorer = checked_number(side, 0, run.side_count - 1, "the side")
        cdef Happening event = Happening(SCORED, scorer, 0, <uint32_t>-1, 0, NULL, 0)
        points = checked_score(points)
        run.totals[scorer] = checked_score(add_points(run.totals[scorer], points))
        run.emit(&event, (points, checked_text(why, "the reason for a score")))

    @property
    def scores(self):
        """Each side's score so far."""
        return list(self.run.totals)

    def note(self, name, value, seat=None):
        """A public fact, which holds until it is replaced, is set to None, or its round ends."""
        cdef Happening event = Happening(NOTED, -1, 0, <uint32_t>-1, 0, NULL, 0)
        key = name = checked_name(name, "a note's name")
        if seat is not None:
            event.first = checked_number(seat, 0, self.seats - 1, "the seat")
            key = (name, event.first)
        if type(value) is not int and type(value) is not str:
            value = plain(value, "a note")
        held = self.run.notes.get(key)
        if held != value or type(held) is not type(value):
            self.run.notes[key] = value
            if value is None:
                del self.run.notes[key]
            self.run.emit(&event, (name, value))

    def round(self, function, /, *arguments, **keywords):
        """`yield from` this to play `function(table, *arguments)` as a round, for its result."""
        if self.run.round_waits:
            raise MisuseError(UNPLAYED_ROUND)
        if not callable(function):
            raise MisuseError("give table.round the function itself, and then its arguments")
        self.run.round_waits = True
        return _play_round(self, function, arguments, keywords)

    def ask(self, seat, moves, secret=False, prompt=None):
        """Yield this, and get back the one of `moves` that the seat picks."""
        cdef Question question = Question.__new__(Question)
        question.seat = checked_number(seat, 0, self.seats - 1, "the seat")
        question.secret, question.prompt = secret, checked_text(prompt, "a prompt")
        question.moves = (<Pile>moves).read() if type(moves) is Pile else tuple(moves)
        for move in question.moves:
            if checked_name(move, "a move") is not move:
                question.moves = tuple([checked_name(each, "a move") for each in question.moves])
                break
        if not question.moves:
            raise MisuseError(f"seat {question.seat} is asked, but has no move to choose")
        if len(question.moves) > MAX_CHOICES and len(set(question.moves)) > MAX_CHOICES:
            raise MisuseError(f"a seat may be offered {MAX_CHOICES:,} moves at most")
        self.run.unasked += 1
        return question


def _play_round(Table table, function, tuple arguments, dict keywords):
    cdef Run run = table.run
    cdef Happening event
    run.round_waits = False
    if run.round:
        raise MisuseError("rounds do not nest, and each must end by returning")
    if run.rounds == MAX_ROUNDS:
        raise TooLongError(f"the game has not ended after {MAX_ROUNDS:,} rounds")
    given = (yield NEXT_ROUND) if run.rounds >= run.stop_after else run.given_round()
    if given is None:
        run.round_function = function
        run.begin_round()
        result = function(table, *arguments, **keywords)
        if isinstance(result, Generator):
            result = yield from result
        run.result = plain(result, "a round's result")
        run.end_round()
    else:
        run.result, run.totals = given[0], list(given[1])
    event = Happening(FINISHED, 0, 0, <uint32_t>-1, 0, NULL, 0)
    run.emit(&event, given or (run.result, tuple(run.totals)))
    run.rounds += 1
    result = run.result
    return plain(result, "") if type(result) is list or type(result) is dict else result
